CFLAGS ?= -O2 -Wall -Wextra
LDLIBS += -lOpenCL

develop: develop.c

clean:
	rm -f develop

.PHONY: clean
