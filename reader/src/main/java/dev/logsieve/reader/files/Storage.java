package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/**
 * Opens Hadoop file systems, and works out which place a path really names. Tests subclass it to
 * stop a run at a chosen step.
 */
public class Storage {
  /** Hadoop settings that put {@link LocalFiles} behind file: paths. */
  public static final Map<String, String> LOCAL_FILES =
      Map.of("fs.file.impl", LocalFiles.class.getName(), "fs.file.impl.disable.cache", "true");

  private static final Pattern URI_START = Pattern.compile("^[a-zA-Z][a-zA-Z0-9+.-]*:/");

  private final Configuration configuration;

  public Storage(Configuration configuration) {
    this.configuration = configuration;
  }

  /** With the Hadoop files on the class path, and any spark.hadoop.* among the Spark settings. */
  public static Storage configured(Map<String, String> sparkSettings) {
    Configuration configuration = new Configuration();
    BiConsumer<Object, Object> adopt =
        (key, value) -> {
          if (key.toString().startsWith("spark.hadoop.")) {
            configuration.set(key.toString().substring("spark.hadoop.".length()), value.toString());
          }
        };
    sparkSettings.forEach(adopt);
    System.getProperties().forEach(adopt);
    return new Storage(configuration);
  }

  /** A copy of its Hadoop settings. */
  public Configuration settings() {
    return new Configuration(configuration);
  }

  public static boolean isUri(String typed) {
    return URI_START.matcher(typed).find();
  }

  public static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }

  public static java.nio.file.Path local(Path path) {
    return Paths.get(path.toUri().getPath());
  }

  public static Path of(java.nio.file.Path local) {
    return new Path("file", null, local.toAbsolutePath().toString());
  }

  /** Unlike Hadoop's own constructor, this takes a name with a colon. */
  public static Path child(Path parent, String name) {
    URI uri = parent.toUri();
    String path = StringUtils.removeEnd(uri.getPath(), "/") + "/" + name;
    return new Path(uri.getScheme(), uri.getAuthority(), path);
  }

  /** A path as messages and records show it: no scheme on a local one, and no secret in any. */
  public static String display(Path path) {
    return Secrets.mask(unmasked(path));
  }

  public static String unmasked(Path path) {
    return isLocal(path) ? path.toUri().getPath() : path.toString();
  }

  public FileSystem fileSystem(Path path) throws IOException {
    return backend(path).fileSystem();
  }

  private Backend backend(Path path) throws IOException {
    if (!isLocal(path)) {
      return new HadoopBackend(path.getFileSystem(configuration));
    }
    LocalFiles files = new LocalFiles();
    files.initialize(URI.create("file:///"), configuration);
    return new LocalBackend(files);
  }

  /** The user's folder on the default file system. */
  public Path home() throws IOException {
    return fileSystem(resolve("/")).getHomeDirectory();
  }

  /** The absolute path for what a user typed. One with no scheme is on the default file system. */
  public Path resolve(String typed) throws IOException {
    boolean uri = isUri(typed);
    try {
      Path path = uri ? new Path(typed) : new Path(FileSystem.getDefaultUri(configuration));
      if (isLocal(path)) {
        return of(climb(Paths.get(uri ? typed.replaceFirst("^file:(//[^/]*)?", "") : typed)));
      }
      FileSystem files = fileSystem(path);
      if (uri) {
        return files.makeQualified(path);
      }
      return child(
          typed.startsWith("/") ? new Path(path, "/") : files.getWorkingDirectory(), typed);
    } catch (UnsupportedFileSystemException | RuntimeException unusable) {
      throw unusable(typed, unusable);
    } catch (IOException failure) {
      if (String.valueOf(failure.getMessage()).startsWith("Incomplete HDFS URI")) {
        throw unusable(typed, failure);
      }
      throw failure;
    }
  }

  private static UserException unusable(String typed, Exception cause) {
    return UserException.usage(
        "Cannot use the path " + typed + ": " + cause.getMessage(),
        "Check its scheme and host. HADOOP_CONF_DIR says where hdfs:/// is.");
  }

  /** Takes each ".." as the operating system does: after the link before it. Hadoop would not. */
  private static java.nio.file.Path climb(java.nio.file.Path typed) throws IOException {
    java.nio.file.Path absolute = typed.toAbsolutePath();
    java.nio.file.Path path = absolute.getRoot();
    for (java.nio.file.Path name : absolute) {
      boolean up = name.toString().equals("..") && Files.exists(path);
      path = up ? path.resolve(name).toRealPath() : path.resolve(name).normalize();
    }
    return path;
  }

  /** The path behind any links and viewfs mounts. It need not exist. */
  public Path real(Path path) throws IOException {
    if (entry(path).filter(entry -> entry.isFile() || entry.isFolder()).isEmpty()) {
      return path.isRoot() ? path : child(real(path.getParent()), path.getName());
    }
    return backend(path).real(path);
  }

  /** Text that is equal for all names of one place, and a prefix of that of all inside it. */
  public String place(Path path) throws IOException {
    Path real = real(path);
    return real.toUri().getScheme()
        + "://"
        + backend(real).identity(real)
        + StringUtils.appendIfMissing(real.toUri().getPath(), "/");
  }

  /** Empty only if nothing is there: what cannot be reached is an entry that says why. */
  public Optional<Entry> entry(Path path) throws IOException {
    return backend(path).entry(path);
  }

  public boolean exists(Path path) throws IOException {
    return entry(path).isPresent();
  }

  /** All that a folder holds, by name. */
  public List<Entry> list(Path folder) throws IOException {
    return backend(folder).list(folder).stream().sorted(Comparator.comparing(Entry::name)).toList();
  }

  /** A stream that starts at an offset, and is empty if the file ends before that. */
  public InputStream open(Path file, long offset) throws IOException {
    return backend(file).open(file, offset);
  }

  public byte[] read(Path file) throws IOException {
    try (InputStream stream = fileSystem(file).open(file)) {
      return stream.readAllBytes();
    }
  }

  public void write(Path file, byte[] content) throws IOException {
    try (OutputStream stream = fileSystem(file).create(file)) {
      stream.write(content);
    }
  }

  public void copy(Path from, Path to) throws IOException {
    try (InputStream source = fileSystem(from).open(from);
        OutputStream target = fileSystem(to).create(to)) {
      source.transferTo(target);
    }
  }

  /**
   * Renames in one step on the local disk or HDFS, or throws. Hadoop's two-argument rename does
   * neither reliably.
   */
  public void rename(Path from, Path to) throws IOException {
    backend(from).rename(from, to);
  }

  /** Deletes a file, or a folder with all in it. */
  public void delete(Path path) throws IOException {
    backend(path).delete(path);
  }

  /** Makes a folder, and any above it. */
  public void createFolder(Path folder) throws IOException {
    backend(folder).createFolder(folder);
  }

  /** Whether an entry is a folder, and not a link to one. */
  public boolean isRealFolder(Entry entry) {
    return entry.isFolder()
        && !(isLocal(entry.path()) && Files.isSymbolicLink(local(entry.path())));
  }
}
