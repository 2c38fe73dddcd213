#include "examples/gl_filter/output.hpp"

#include <EGL/eglext.h>
#include <X11/Xlib.h>

#include <stdexcept>

Output::Output(int width, int height) : x11_(XOpenDisplay(nullptr)) {
  EGLConfig config = EGL_NO_CONFIG_KHR;
  if (x11_) {
    config = openWindow(width, height);
  } else {
    openDevice();
  }
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  context_ = eglCreateContext(display_, config, EGL_NO_CONTEXT, attributes);
  if (!context_ || !eglMakeCurrent(display_, surface_, surface_, context_))
    throw std::runtime_error("cannot create an OpenGL 3.3 context");
}

Output::~Output() {
  eglReleaseThread();
  eglTerminate(display_);
  if (x11_) XCloseDisplay(x11_);
}

EGLConfig Output::openWindow(int width, int height) {
  display_ = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x11_, nullptr);
  const EGLint attributes[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (!eglInitialize(display_, nullptr, nullptr) ||
      !eglChooseConfig(display_, attributes, &config, 1, &count) || count == 0)
    throw std::runtime_error("EGL cannot draw on the X display");

  Window window = XCreateSimpleWindow(x11_, XDefaultRootWindow(x11_), 0, 0, width, height, 0, 0, 0);
  Atom closing = XInternAtom(x11_, "WM_DELETE_WINDOW", False);
  XSetWMProtocols(x11_, window, &closing, 1);
  XSelectInput(x11_, window, KeyPressMask);
  XStoreName(x11_, window, "OpenGL draws, OpenCL filters");
  XMapWindow(x11_, window);
  surface_ = eglCreatePlatformWindowSurface(display_, config, &window, nullptr);
  if (!surface_) throw std::runtime_error("EGL cannot draw in the window");
  return config;
}

void Output::openDevice() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT devices[16];
  EGLint count = 0;
  if (query) query(std::size(devices), devices, &count);
  for (EGLint i = 0; i < count; ++i) {
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
    if (eglInitialize(display_, nullptr, nullptr)) return;
  }
  throw std::runtime_error("there is no X display, and EGL offers no device");
}

bool Output::present() {
  eglSwapBuffers(display_, surface_);
  for (XEvent event; XPending(x11_) != 0;) {
    XNextEvent(x11_, &event);
    if (event.type == KeyPress || event.type == ClientMessage) return false;
  }
  return true;
}
