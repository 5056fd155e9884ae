# A part of the CPU device's driver. It needs neither MPI's headers nor its library.
target_sources(cuda PRIVATE attach.cpp binding.cpp buffers.cpp calls.cpp imports.cpp)
