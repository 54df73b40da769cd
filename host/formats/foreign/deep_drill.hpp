#pragma once

#include "host/formats/document.hpp"
#include "host/formats/scene_source.hpp"

namespace mandelzoom {

// DeepDrill's .ini.
SceneSource read_deep_drill(const Document& document);

}  // namespace mandelzoom
