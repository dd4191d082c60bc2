// The arithmetic is written with fmaf, so that every compilation rounds alike.

// The dwell of a point that never escapes, which is what a cleared image holds.
constexpr int INSIDE = 0;
// The dwell of a border whose pixels differ.
constexpr int MIXED = -1;

struct View {
    float left, bottom, step;
    int width, height, max_dwell;
};

struct Tile {
    int x, y, width, height;
};

// Tiles are numbered by rows, and cut off at the image's edges. One past the last row has no height.
__device__ inline Tile tile_at(View view, int side, int index)
{
    int across = (view.width + side - 1) / side;
    int x = index % across * side, y = index / across * side;
    return {x, y, min(side, view.width - x), min(side, view.height - y)};
}

// The iterations after which a pixel's point escapes.
__device__ inline int dwell_at(View view, int x, int y)
{
    float c_re = fmaf(x, view.step, view.left), c_im = fmaf(y, view.step, view.bottom);
    float re = c_re, im = c_im;
    for (int dwell = 1; dwell <= view.max_dwell; dwell++) {
        if (fmaf(re, re, im * im) > 4.0f) return dwell;
        float next_re = fmaf(re, re, fmaf(-im, im, c_re));
        im = fmaf(2.0f * re, im, c_im);
        re = next_re;
    }
    return INSIDE;
}

// The dwell that a tile's whole border shares, or MIXED.
__device__ inline int border_dwell(View view, Tile tile)
{
    int right = tile.x + tile.width - 1, top = tile.y + tile.height - 1;
    int dwell = dwell_at(view, tile.x, tile.y);
    for (int x = tile.x; x <= right; x++) {
        if (dwell_at(view, x, tile.y) != dwell || dwell_at(view, x, top) != dwell) return MIXED;
    }
    for (int y = tile.y + 1; y < top; y++) {
        if (dwell_at(view, tile.x, y) != dwell || dwell_at(view, right, y) != dwell) return MIXED;
    }
    return dwell;
}
