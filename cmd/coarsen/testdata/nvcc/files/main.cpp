#include "check.h"

void launch(int *data);
const void *kernel();

int main(int argc, char **)
{
    int *data = numbers(N), n = 4 * N - 5;
    void *arguments[] = {&data, &n};
    if (argc == 1)
        launch(data);
    else
        CHECK(cudaLaunchKernel(kernel(), dim3(4 * N / 256), dim3(256), arguments, 0, 0));
    print_digest(data, N);
}
