#pragma once

#include <span>
#include <string_view>

namespace mandelzoom {

struct EmbeddedFile {
  std::string_view name;  // without folder or extension
  std::string_view text;
};

// CMakeLists.txt generates these, in order of name.
std::span<const EmbeddedFile> embedded_locations();
std::span<const EmbeddedFile> embedded_palettes();

}  // namespace mandelzoom
