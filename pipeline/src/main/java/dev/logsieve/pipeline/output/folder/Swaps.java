package dev.logsieve.pipeline.output.folder;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Swaps the outputs of one run all or not at all, and recovers from a run that was killed.
 *
 * <p>Before the first swap, each attempt gets a file that names them all. While every one of them
 * has that file, their swaps are to be undone. So deleting any one is the commit. The next run on
 * any of the outputs finds the file, and takes the others' locks to undo them.
 */
final class Swaps {
  private static final String MEMBERS = "members";

  private Swaps() {}

  /** Each attempt has its result staged, and this run holds all their locks. */
  static void commit(List<Attempt> attempts) throws IOException {
    Attempt current = attempts.get(0);
    try {
      if (attempts.size() > 1) {
        for (Attempt attempt : attempts) {
          join(attempt, attempts);
        }
      }
      for (Attempt attempt : attempts) {
        current = attempt;
        attempt.swap();
      }
      leave(attempts.get(0));
    } catch (IOException failure) {
      throw rolledBack(
          attempts,
          "Could not publish "
              + Storage.display(current.output())
              + ": "
              + Messages.reason(failure)
              + ".");
    }
  }

  private static UserException rolledBack(List<Attempt> attempts, String problem) {
    List<String> stuck = new ArrayList<>();
    for (Attempt attempt : attempts) {
      try {
        attempt.undo();
      } catch (IOException | UserException failure) {
        stuck.add(Storage.display(attempt.output()));
      }
    }
    if (!stuck.isEmpty()) {
      return UserException.environment(
          problem
              + " These could not be put back, and may be new or absent: "
              + String.join(", ", stuck)
              + ".",
          "Fix the storage and run again, which puts them back first.");
    }
    return UserException.environment(
        problem + " Every output is as it was.", "Fix that, and run again.");
  }

  private static void join(Attempt attempt, List<Attempt> all) throws IOException {
    ObjectNode members = Json.object();
    all.forEach(member -> members.put(member.output().toString(), member.id()));
    Path unfinished = Storage.child(attempt.folder(), MEMBERS + ".new");
    attempt.storage().write(unfinished, Json.bytes(members));
    attempt.storage().rename(unfinished, membersFile(attempt));
  }

  private static void leave(Attempt attempt) throws IOException {
    attempt.storage().delete(membersFile(attempt));
  }

  private static Path membersFile(Attempt attempt) {
    return Storage.child(attempt.folder(), MEMBERS);
  }

  /** The attempts whose swaps are to be undone with this one's; none if they were committed. */
  private static List<Attempt> uncommitted(Attempt attempt) throws IOException {
    Storage storage = attempt.storage();
    if (!storage.exists(membersFile(attempt))) {
      return List.of();
    }
    List<Attempt> members = new ArrayList<>();
    for (Map.Entry<String, JsonNode> named :
        Json.parse(storage.read(membersFile(attempt))).properties()) {
      Attempt member = new Attempt(storage, new Path(named.getKey()), named.getValue().asText());
      if (!storage.exists(membersFile(member))) {
        return List.of();
      }
      members.add(member);
    }
    return members;
  }

  /**
   * Ends an attempt. The caller holds its lock, and those of all the attempts that it was swapped
   * with.
   */
  static void recoverOwn(Attempt attempt) throws IOException {
    undo(uncommitted(attempt));
    attempt.cleanUp();
  }

  private static void undo(List<Attempt> members) throws IOException {
    for (Attempt member : members) {
      member.undo();
    }
    for (Attempt member : members) {
      leave(member);
    }
  }

  /** Finishes or undoes all that earlier runs left at an output. The caller holds its lock. */
  static void recover(Storage storage, Path output) throws IOException {
    try {
      for (Attempt attempt : Attempt.leftAt(storage, output)) {
        List<Attempt> others =
            uncommitted(attempt).stream()
                .filter(member -> !member.output().equals(output))
                .toList();
        recoverUnderLocks(attempt, others);
      }
    } catch (FileSystemException | AccessControlException refused) {
      throw UserException.usage(
          "Cannot clean up what an earlier run left at "
              + Storage.display(output)
              + ": "
              + Messages.reason(refused),
          "Correct those permissions, and run again.");
    }
  }

  private static void recoverUnderLocks(Attempt attempt, List<Attempt> others) throws IOException {
    if (others.isEmpty()) {
      recoverOwn(attempt);
      return;
    }
    OutputLock lock = OutputLock.acquire(attempt.storage(), others.get(0).output());
    try (lock) {
      recoverUnderLocks(attempt, others.subList(1, others.size()));
      others.get(0).cleanUp();
    }
  }

  /**
   * If a run was killed in the middle of its swaps, makes its outputs all old or all new. A run
   * does this first, so that it happens even if that run then fails.
   */
  static void recoverIfKilled(Storage storage, Path output) throws IOException {
    try {
      if (storage.entry(FolderOutput.workFolder(output)).filter(Entry::isFolder).isEmpty()) {
        return;
      }
      for (Attempt attempt : Attempt.leftAt(storage, output)) {
        if (storage.exists(attempt.old()) || storage.exists(membersFile(attempt))) {
          OutputLock lock = OutputLock.acquire(storage, output);
          try (lock) {
            recover(storage, output);
          }
        }
      }
    } catch (FileSystemException | AccessControlException refused) {
      throw FolderOutput.notWritable(output, refused);
    }
  }
}
