#pragma once

#include <EGL/egl.h>

struct _XDisplay;

/// An OpenGL context, made current: with a window if there is an X display, and with no surface otherwise.
class Output {
 public:
  Output(int width, int height);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  EGLDisplay display() const { return display_; }
  EGLContext context() const { return context_; }
  bool hasWindow() const { return x11_ != nullptr; }

  /// Shows what has been drawn in the window. False once the user has closed it or pressed a key.
  bool present();

 private:
  EGLConfig openWindow(int width, int height);
  void openDevice();

  _XDisplay* x11_;
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLSurface surface_ = EGL_NO_SURFACE;
  EGLContext context_ = EGL_NO_CONTEXT;
};
