package dev.logsieve.run;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Like Azure's: the user part of {@code box://USER@host/} chooses a folder below "box.root". */
public class ContainerFileSystem extends RawLocalFileSystem {
  private URI uri = URI.create("box:///");

  @Override
  public void initialize(URI name, Configuration settings) throws IOException {
    super.initialize(name, settings);
    uri = name.resolve("/");
  }

  @Override
  public URI getUri() {
    return uri == null ? super.getUri() : uri;
  }

  @Override
  public String getScheme() {
    return "box";
  }

  @Override
  public File pathToFile(Path path) {
    return new File(getConf().get("box.root") + "/" + uri.getUserInfo() + path.toUri().getPath());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path.toString());
    }
    return new FileStatus(file.length(), file.isDirectory(), 1, 1 << 20, 0, path);
  }

  @Override
  public boolean mkdirs(Path path) throws IOException {
    return mkdirs(path, null);
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    Files.createDirectories(pathToFile(path).toPath());
    return true;
  }

  /** The class must be known to executors, which have the shared application's settings. */
  public static void install(Configuration settings, java.nio.file.Path root) {
    settings.set("fs.box.impl", ContainerFileSystem.class.getName());
    settings.set("fs.box.impl.disable.cache", "true");
    settings.set("box.root", root.toString());
  }
}
