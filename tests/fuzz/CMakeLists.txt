add_library(fuzz_targets STATIC
  compression_targets.cpp draw.cpp golden_chunk_target.cpp image_target.cpp model_targets.cpp scene_target.cpp)
tessera_test_options(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC tessera)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD ${TESSERA_UNITY})

add_executable(fuzz_tests replay_test.cpp)
tessera_test_options(fuzz_tests)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets test_support)
add_test(NAME fuzz COMMAND fuzz_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# scripts/fuzz turns this on, with Clang and the sanitizers.
if(TESSERA_BUILD_FUZZERS)
  foreach(name scene obj stl ply gltf draco meshopt image golden_chunk scene_record)
    add_executable(fuzz_${name} entry.cpp)
    tessera_compile_options(fuzz_${name})
    target_compile_definitions(fuzz_${name} PRIVATE TESSERA_FUZZ_TARGET=${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_targets -fsanitize=fuzzer)
  endforeach()
endif()
