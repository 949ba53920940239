// tinygltf, set to do nothing but parse: it reads no file and decodes no image.
#pragma once

#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_EXTERNAL_IMAGE
// A program that links Tessera may have its own copy, of another version.
#define tinygltf tessera_tinygltf

#include <tiny_gltf.h>
