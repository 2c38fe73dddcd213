// Installed copies. Naming the only component keeps the manifest of a real installation from being
// overwritten.

#include <filesystem>

#include "tests/cli/tool.hpp"

namespace scoria::test {
namespace {

namespace fs = std::filesystem;

struct Install : ToolTest {
  std::string install(std::string_view name) const {
    succeeds({CMAKE_COMMAND, "--install", SCORIA_BINARY_DIR, "--component", "Unspecified", "--prefix",
              folder / name});
    return folder / name;
  }
};

TEST_F(Install, AMovedPrefixRunsProgramsAndServesTheLibrarysExample) {
  const std::string prefix = folder / "new";
  fs::rename(install("old"), prefix);
  const std::string installed = prefix + "/bin/scoria";
  EXPECT_EQ(succeeds({installed, "run", "printenv", "OCL_ICD_FILENAMES"}),
            fs::canonical(prefix + "/lib/libscoria.so").string() + "\n");
  EXPECT_EQ(
      succeeds({"env", "OCL_ICD_VENDORS=libpocl.so.2", "SCORIA_CACHE=0", installed, "run", everyPlatform}),
      "Scoria\n");

  const std::string examples = prefix + "/share/doc/scoria/examples";
  succeeds({CMAKE_COMMAND, "-GNinja", "-S", examples + "/library", "-B", folder / "build",
            "-DCMAKE_PREFIX_PATH=" + prefix, std::string("-DCMAKE_CXX_COMPILER=" CXX_COMPILER)});
  succeeds({CMAKE_COMMAND, "--build", folder / "build"});
  const auto example = [&](const std::string& source) {
    return execute({folder / "build/translate-kernel", source, "sums", folder / "a.spv", folder / "a.json"});
  };
  EXPECT_EQ(example(examples + "/plain_vulkan/sums.cl").status, 0);
  succeeds({SCORIA_BINARY_DIR "/examples/plain-vulkan", folder / "a.spv", folder / "a.json"});
  EXPECT_THAT(example(file("bad.cl", "kernel void sums() { x; }")).err,
              AllOf(HasSubstr("bad.cl:1:22: error"), HasSubstr("does not compile")));
}

TEST_F(Install, TheDriverSharesAProcessWithAnotherVendorAndUninstallsCleanly) {
  const std::string prefix = install("prefix");
  const std::string other = file("prefix/etc/OpenCL/vendors/pocl.icd", "libpocl.so.2\n");
  EXPECT_THAT(succeeds({"env", "-u", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=" + prefix + "/etc/OpenCL/vendors",
                        "XDG_CACHE_HOME=" + folder / "cache", everyPlatform}),
              AllOf(HasSubstr("Scoria\n"), HasSubstr("Portable Computing Language\n")));

  succeeds({CMAKE_COMMAND, "-Dmanifest=" SCORIA_BINARY_DIR "/install_manifest_Unspecified.txt", "-P",
            SCORIA_SOURCE_DIR "/cmake/Uninstall.cmake"});
  EXPECT_EQ(succeeds({"find", prefix, "!", "-type", "d", "-o", "-iname", "scoria"}), other + "\n");
}

TEST_F(Install, ThePackageRegistersTheDriverAndCarriesItsNotices) {
  succeeds({CPACK_COMMAND, "--config", std::string(SCORIA_BINARY_DIR "/CPackConfig.cmake"), "-B",
            folder.path(), "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none", "-D", "CPACK_DEBIAN_FILE_NAME=a.deb"});
  EXPECT_THAT(succeeds({"dpkg-deb", "--field", folder / "a.deb", "Depends"}),
              AllOf(HasSubstr("libvulkan1"), HasSubstr("libspirv-cross"), Not(HasSubstr("llvm"))));
  succeeds({"dpkg-deb", "--raw-extract", folder / "a.deb", folder / "root"});
  EXPECT_FALSE(fs::exists(folder / "root/DEBIAN/conffiles"));
  EXPECT_EQ(readFile(folder / "root/etc/OpenCL/vendors/scoria.icd"), "/usr/lib/libscoria.so\n");
  EXPECT_EQ(succeeds({"env", "SCORIA_CACHE=0", folder / "root/usr/bin/scoria", "run", everyPlatform}),
            "Scoria\n");

  const std::string notices = readFile(folder / "root/usr/share/doc/scoria/NOTICE.md");
  ptrdiff_t listed = 0;
  for (size_t at = 0; (at = notices.find("\n| `", at)) != notices.npos; ++listed) {
    at += 4;
    EXPECT_THAT(readFile(folder / "root/usr/share/doc/scoria/notices/" +
                         notices.substr(at, notices.find('`', at) - at)),
                HasSubstr("Copyright"));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "root/usr/share/doc/scoria/notices"), {}), listed);
}

}  // namespace
}  // namespace scoria::test
