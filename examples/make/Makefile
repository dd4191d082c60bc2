# An ordinary CUDA build. To speed it up: make NVCC="coarsen nvcc"
NVCC ?= nvcc
NVCCFLAGS ?= -O2 -arch=sm_90

edges: main.o filters.o
	$(NVCC) $(NVCCFLAGS) -o $@ $^

%.o: %.cu filters.h
	$(NVCC) $(NVCCFLAGS) -c -o $@ $<

clean:
	rm -f edges *.o

.PHONY: clean
