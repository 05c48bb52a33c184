package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.output.folder.OutputFileSystem.Ownership;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * Makes a new folder fit to stand in for an output: it may be read by the same people, and is
 * stored and limited in the same way. Where that cannot be done, the run is refused.
 */
record Replacement(Storage storage, OutputFileSystem files, Path output) {
  static Replacement of(Storage storage, Path output) throws IOException {
    return new Replacement(storage, OutputFileSystem.of(storage, output), output);
  }

  /** Throws unless this user may move the output away and delete it. It changes nothing. */
  void checkRemovable() throws IOException {
    if (storage.entry(output.getParent()).filter(Entry::isFolder).isPresent()) {
      checkChangeable(output.getParent());
    }
    if (storage.exists(output)) {
      checkRemovable(output);
    }
  }

  private void checkRemovable(Path folder) throws IOException {
    checkChangeable(folder);
    Optional<String> special = files.irreplaceable(folder);
    if (special.isPresent()) {
      throw refusal(
          Storage.display(folder) + " is " + special.get(), "Publish to a folder inside it.");
    }
    for (Entry entry : storage.list(folder)) {
      if (storage.isRealFolder(entry) && entry.name().startsWith(".")) {
        // A dot folder is only moved to the new output, so its content does not matter.
        checkChangeable(entry.path());
      } else if (storage.isRealFolder(entry)) {
        checkRemovable(entry.path());
      }
    }
  }

  private void checkChangeable(Path folder) throws IOException {
    if (!files.mayChange(folder)) {
      throw refusal(
          "you may not write to " + Storage.display(folder),
          "Correct that folder's permissions, or choose another output.");
    }
  }

  /**
   * Sets up an empty folder, so that new files in it inherit the same rights as in the output. This
   * also tries out, before any data is read, all that {@link #finish} must do.
   */
  void prepare(Path work) throws IOException {
    copyAccess(output, work);
    String owner = files.ownership(work).owner();
    Ownership parent = files.ownership(output.getParent());
    if (parent.isSticky()
        && !owner.equals(parent.owner())
        && !owner.equals(files.ownership(output).owner())) {
      throw refusal(
          "it is another user's, in a sticky folder",
          "Run as its owner, or choose another output.");
    }
    Path trial = Storage.child(work, "quotas");
    storage.createFolder(trial);
    copyQuotas(output, trial);
  }

  /**
   * Makes the output an empty folder with the access of another, in one step. If a racing run makes
   * it first, that one stands.
   */
  void createLike(Path model) throws IOException {
    Path draft = output.suffix("." + UUID.randomUUID());
    storage.createFolder(output.getParent());
    files.createPrivateFolder(draft);
    try {
      if (!Storage.isLocal(model)
          && storage.fileSystem(model).getFileStatus(model).isEncrypted()
          && !storage.fileSystem(draft).getFileStatus(draft).isEncrypted()) {
        throw new IOException("it would lie outside the encryption zone");
      }
      copyAccess(model, draft);
      storage.rename(draft, output);
    } catch (IOException failure) {
      if (!storage.exists(output)) {
        throw failure;
      }
    } finally {
      storage.delete(draft);
    }
  }

  /** Gives a finished result, and all in it, the access and the quotas of what it replaces. */
  void finish(Path staged) throws IOException {
    finish(output, staged, true);
  }

  /**
   * Each new entry copies the old entry of the same name. If there is none, it copies the most
   * private old file or folder.
   */
  private void finish(Path model, Path folder, boolean hasSameName) throws IOException {
    Map<String, Entry> earlier = new HashMap<>();
    storage.list(model).forEach(entry -> earlier.put(entry.name(), entry));
    Optional<Path> file = mostPrivate(earlier.values(), Entry::isFile);
    Path subfolder = mostPrivate(earlier.values(), Entry::isFolder).orElse(model);
    Map<Path, Path> fileModels = new HashMap<>();
    for (Entry entry : storage.list(folder)) {
      Optional<Path> sameName =
          Optional.ofNullable(earlier.get(entry.name()))
              .filter(old -> old.kind() == entry.kind())
              .map(Entry::path);
      if (entry.isFolder()) {
        finish(sameName.orElse(subfolder), entry.path(), hasSameName && sameName.isPresent());
      } else {
        sameName.or(() -> file).ifPresent(found -> fileModels.put(entry.path(), found));
      }
    }
    Parallel.forEach(fileModels.entrySet(), pair -> copyAccess(pair.getValue(), pair.getKey()));
    copyAccess(model, folder);
    if (hasSameName) {
      copyQuotas(model, folder);
      if (files.isOverQuota(folder)) {
        throw UserException.environment(
            "The result is larger than the quota of " + Storage.display(model) + ".",
            "Raise the quota.");
      }
    }
  }

  private static Optional<Path> mostPrivate(Collection<Entry> entries, Predicate<Entry> kind) {
    return entries.stream()
        .filter(kind.and(entry -> !StringUtils.startsWithAny(entry.name(), "_", ".")))
        .min(Comparator.comparingInt(entry -> Integer.bitCount(entry.mode())))
        .map(Entry::path);
  }

  private void copyAccess(Path model, Path target) throws IOException {
    files.copyPermissions(model, target);
    Ownership wanted = files.ownership(model);
    Ownership present = files.ownership(target);
    if (!wanted.group().equals(present.group())
        && !files.setGroup(target, wanted.group())
        && wanted.dependsOnGroup()) {
      throw refusal(
          Storage.display(model)
              + " belongs to the group "
              + wanted.group()
              + ", which you are not in",
          "Run as a member of that group, or give the output to one of yours.");
    }
    // Only a superuser can change the owner. Anyone else becomes the owner of what they could
    // already replace.
    if (!wanted.owner().equals(present.owner())) {
      files.setOwner(target, wanted.owner());
    }
  }

  private void copyQuotas(Path model, Path target) throws IOException {
    if (!files.copyQuotas(model, target)) {
      throw refusal(
          Storage.display(model)
              + " has a quota, which only a superuser could give to a new folder",
          "Publish to a folder inside it, or have the quota set on its parent.");
    }
  }

  private UserException refusal(String reason, String remedy) {
    return UserException.usage(
        "Cannot publish to " + Storage.display(output) + ": " + reason + ".", remedy);
  }
}
