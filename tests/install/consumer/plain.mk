BROOK_FILES = amplify.br
BRCCFLAGS += -DBIAS=1
include $(shell pkg-config --variable=makefile brook)

CPPFLAGS += $(BROOK_CFLAGS)
LDLIBS += $(BROOK_LIBS)

main: main.o amplify.o
main.o: amplify.h

clean:
	rm -f main *.o $(BROOK_OUTPUTS)
