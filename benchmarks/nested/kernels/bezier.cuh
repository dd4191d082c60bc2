// A quadratic Bezier curve. Its arithmetic is written with fmaf, so that every compilation rounds alike.
struct Curve {
    float2 start, control, end;
};

// The points that keep a polyline within `flatness` of the curve. A straight curve needs none.
__device__ inline int points_needed(Curve curve, float flatness, int max_points)
{
    float x = fmaf(-2.0f, curve.control.x, curve.start.x + curve.end.x);
    float y = fmaf(-2.0f, curve.control.y, curve.start.y + curve.end.y);
    float curvature = sqrtf(fmaf(x, x, y * y));
    int segments = ceilf(sqrtf(curvature / (4.0f * flatness)));
    return segments <= 1 ? 0 : min(segments + 1, max_points);
}

__device__ inline float2 between(float2 a, float2 b, float t)
{
    return make_float2(fmaf(t, b.x - a.x, a.x), fmaf(t, b.y - a.y, a.y));
}

// Point k of `count`, by de Casteljau's algorithm.
__device__ inline float2 point_on(Curve curve, int k, int count)
{
    float t = (float)k / (count - 1);
    return between(between(curve.start, curve.control, t), between(curve.control, curve.end, t), t);
}
