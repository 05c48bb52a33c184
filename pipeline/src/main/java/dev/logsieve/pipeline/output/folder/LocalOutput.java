package dev.logsieve.pipeline.output.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.files.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Publishing on the local disk. */
final class LocalOutput implements OutputFileSystem {
  private static final Pattern WITH_ACL = Pattern.compile("(?m)^-.{9}\\+");

  private final Path output;
  private @Nullable Boolean hasAcls;

  LocalOutput(Path output) {
    this.output = output;
  }

  @Override
  public @Nullable Closeable lock(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(Storage.local(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      return null;
    }
    return channel;
  }

  @Override
  public void createPrivateFolder(Path folder) throws IOException {
    Files.createDirectory(Storage.local(folder), mode("rwx------"));
  }

  @Override
  public OutputStream createPrivateFile(Path file) throws IOException {
    return Files.newOutputStream(Files.createFile(Storage.local(file), mode("rw-------")));
  }

  private static FileAttribute<?> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  @Override
  public boolean mayChange(Path folder) {
    java.nio.file.Path local = Storage.local(folder);
    return Files.isReadable(local) && Files.isWritable(local) && Files.isExecutable(local);
  }

  @Override
  public Optional<String> irreplaceable(Path folder) throws IOException {
    return number(folder, "dev") == number(folder.getParent(), "dev")
        ? Optional.empty()
        : Optional.of("a mount point");
  }

  @Override
  public Ownership ownership(Path path) throws IOException {
    return new Ownership(
        String.valueOf(number(path, "uid")),
        String.valueOf(number(path, "gid")),
        (int) number(path, "mode") & 07777);
  }

  private static long number(Path path, String attribute) throws IOException {
    return ((Number) Files.getAttribute(Storage.local(path), "unix:" + attribute)).longValue();
  }

  @Override
  public boolean setOwner(Path path, String owner) throws IOException {
    return set(path, "unix:uid", owner);
  }

  @Override
  public boolean setGroup(Path path, String group) throws IOException {
    return set(path, "unix:gid", group);
  }

  private static boolean set(Path path, String attribute, String id) throws IOException {
    try {
      Files.setAttribute(Storage.local(path), attribute, Integer.valueOf(id));
      return true;
    } catch (FileSystemException notPermitted) {
      return false;
    }
  }

  /**
   * Java has no call for a POSIX ACL, but its copy of a folder takes along every extended
   * attribute, and so the ACL. The target's entries then move into that copy. A file's copy would
   * have its content too, so there cp does it.
   */
  @Override
  public void copyPermissions(Path model, Path target) throws IOException {
    java.nio.file.Path path = Storage.local(target);
    if (Files.isDirectory(path)) {
      java.nio.file.Path copy = path.resolveSibling("." + UUID.randomUUID());
      Files.copy(Storage.local(model), copy, StandardCopyOption.COPY_ATTRIBUTES);
      try (Stream<java.nio.file.Path> entries = Files.list(path)) {
        for (java.nio.file.Path entry : entries.toList()) {
          Files.move(entry, copy.resolve(entry.getFileName()));
        }
      }
      Files.move(copy, path, StandardCopyOption.ATOMIC_MOVE);
    } else if (hasAcls()) {
      run(
          "cp",
          "--attributes-only",
          "--preserve=mode",
          Storage.local(model).toString(),
          path.toString());
    }
    Files.setAttribute(path, "unix:mode", ownership(model).mode());
  }

  /**
   * Whether any file of the output has an ACL. Few have, and this saves a process for each file.
   */
  private synchronized boolean hasAcls() throws IOException {
    if (hasAcls == null) {
      hasAcls = WITH_ACL.matcher(run("ls", "-nR", Storage.local(output).toString())).find();
    }
    return hasAcls;
  }

  private static String run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("could not copy the output's ACLs: " + StringUtils.right(said, 200));
    }
    return said;
  }

  /** A local quota is a user's or a file system's, and not a folder's. */
  @Override
  public boolean copyQuotas(Path model, Path target) {
    return true;
  }

  @Override
  public boolean isOverQuota(Path folder) {
    return false;
  }
}
