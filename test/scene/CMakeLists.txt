mandelzoom_test(scene
  SOURCES camera_test.cpp decimal_test.cpp settings_test.cpp zoom_test.cpp
  LIBRARIES mandelzoom_scene)
