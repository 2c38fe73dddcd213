// Copies may run in the application's context. Whatever state it has, they are right and leave that state.

#include <cstdlib>

#include "tests/gl/fixture.hpp"

namespace scoria::test {
namespace {

constexpr char vertexShader[] = R"(#version 400
  out float value;
  void main() { gl_Position = vec4(value = 1); })";
constexpr char subroutineShader[] = R"(#version 400
  subroutine float Choice();
  subroutine(Choice) float one() { return 1.0; }
  subroutine(Choice) float two() { return 2.0; }
  subroutine uniform Choice choice;
  void main() { gl_Position = vec4(choice()); })";

GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

std::vector<GLint> bindings() {
  std::vector<GLint> values;
  for (const GLenum name :
       {GL_CURRENT_PROGRAM, GL_PROGRAM_PIPELINE_BINDING, GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_BUFFER,
        GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING})
    values.push_back(integer(name));
  for (GLuint unit = 0; unit < 8; ++unit) {
    for (const GLenum name : {GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED,
                              GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT})
      glGetIntegeri_v(name, unit, &values.emplace_back());
  }
  return values;
}

/// `captured` names an output for transform feedback.
GLuint useProgram(const char* source, const char* captured = nullptr) {
  const GLuint program = glCreateProgram();
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  if (captured) glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

class State : public testing::Test {
 protected:
  /// Takes a texture and a buffer through OpenCL, and gives what was logged meanwhile.
  std::string exchange() {
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    const std::vector<GLint> before = bindings();
    glEnable(0);
    const Words next = pattern(words_.size(), ++round_);
    const size_t origin[] = {0, 0, 0};
    const size_t size[] = {words_.size(), 1, 1};
    const std::string log = logOf([&] {
      cl_.acquire({image_, buffer_});
      check(clEnqueueCopyImageToBuffer(cl_.queue, image_, buffer_, origin, size, 0, 0, nullptr, nullptr),
            "copy");
      check(clEnqueueWriteImage(cl_.queue, image_, CL_TRUE, origin, size, 0, 0, next.data(), 0, nullptr,
                                nullptr),
            "write");
      cl_.release({image_, buffer_});
    });
    EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    EXPECT_EQ(bindings(), before);
    EXPECT_EQ(bufferContent(words_.size()), words_);
    EXPECT_EQ(textureContent(words_.size()), next);
    // Now the texture differs from its twin.
    words_ = plusOne(next);
    glTextureSubImage2D(texture_, 0, 0, 0, words_.size(), 1, GL_RGBA, GL_UNSIGNED_BYTE, words_.data());
    return log;
  }

  const CheckedSession& cl_ = enter(Api::Desktop);
  Words words_ = pattern(8);
  const GLuint texture_ = newRow(words_);
  const Buffer image_ = cl_.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture_);
  const Buffer buffer_ = cl_.shareBuffer(CL_MEM_READ_WRITE, newBuffer(Words(8)));
  uint32_t round_ = 0;
};

TEST_F(State, AGpuCopiesInTheApplicationsContext) {
  useProgram(vertexShader);
  glBindImageTexture(7, 0, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RG16F);
  const bool borrows =
      info<cl_device_type>(clGetDeviceInfo, cl_.device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU &&
      !std::getenv("SCORIA_DISABLE");
  const std::string log = exchange();
  EXPECT_EQ(log.find("in the application's context") != std::string::npos, borrows) << log;
  EXPECT_EQ(log.find("texels copied") != std::string::npos, !borrows) << log;
  glUseProgram(0);
}

TEST_F(State, ImageUnitsKeepTheirTextures) {
  for (GLuint unit = 0; unit < 8; ++unit)
    glBindImageTexture(unit, texture_, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  exchange();
  glBindImageTextures(0, 8, nullptr);
}

TEST_F(State, AProgramThatCouldNotBeBoundAgainStays) {
  glDeleteProgram(useProgram(vertexShader));
  exchange();

  const GLuint broken = useProgram(vertexShader);
  glAttachShader(broken, glCreateShader(GL_VERTEX_SHADER));
  glLinkProgram(broken);
  exchange();

  useProgram(subroutineShader);
  for (const GLuint chosen : {0, 1}) {
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &chosen);
    exchange();
    GLuint after = 2;
    glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &after);
    EXPECT_EQ(after, chosen);
  }
  glUseProgram(0);
}

TEST_F(State, TransformFeedbackMayBeActive) {
  useProgram(vertexShader, "value");
  GLuint captured = 0;
  glCreateBuffers(1, &captured);
  glNamedBufferData(captured, 16, nullptr, GL_STREAM_COPY);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
  glBeginTransformFeedback(GL_POINTS);
  exchange();
  glEndTransformFeedback();
  glUseProgram(0);
}

TEST_F(State, RenderingMayBeSwitchedOffByAQuery) {
  GLuint query = 0;
  glGenQueries(1, &query);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  glEndQuery(GL_SAMPLES_PASSED);
  glBeginConditionalRender(query, GL_QUERY_WAIT);
  EXPECT_THAT(exchange(), testing::Not(testing::HasSubstr("in the application's context")));
  glEndConditionalRender();
}

TEST_F(State, ADisplayListMayBeOpen) {
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE_AND_EXECUTE);
  EXPECT_THAT(exchange(), testing::Not(testing::HasSubstr("in the application's context")));
  glEndList();
  glDeleteLists(list, 1);
}

TEST_F(State, AMappedBufferIsRefused) {
  glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT);
  EXPECT_EQ(clEnqueueAcquireGLObjects(cl_.queue, 1, buffer_.list(), 0, nullptr, nullptr),
            CL_INVALID_GL_OBJECT);
  glUnmapBuffer(GL_ARRAY_BUFFER);
  exchange();
}

}  // namespace
}  // namespace scoria::test
