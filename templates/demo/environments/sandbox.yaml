description: How a cloud sandbox gets ready
targets: [amp, cursor, openhands]
install: echo "install the project's dependencies here"
