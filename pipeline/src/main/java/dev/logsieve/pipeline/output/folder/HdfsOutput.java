package dev.logsieve.pipeline.output.folder;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.AclUtil;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Publishing on HDFS. */
record HdfsOutput(DistributedFileSystem hdfs) implements OutputFileSystem {
  /** A NameNode gives a dead client's file to the next one 60 s after it last heard from it. */
  private static final Duration LEASE_WAIT = Duration.ofSeconds(80);

  private static final int BUFFER_BYTES = 4096;

  /**
   * The lock is the lease on a file that is open for writing. NEW_BLOCK lets an erasure-coded file
   * be reopened.
   */
  @Override
  public @Nullable Closeable lock(Path file) throws IOException {
    long deadline = System.nanoTime() + LEASE_WAIT.toNanos();
    while (System.nanoTime() - deadline < 0) {
      try {
        return hdfs.exists(file)
            ? hdfs.append(
                file, EnumSet.of(CreateFlag.APPEND, CreateFlag.NEW_BLOCK), BUFFER_BYTES, null)
            : hdfs.createFile(file).overwrite(false).replicate().build();
      } catch (FileAlreadyExistsException | RemoteException refused) {
        if (refused instanceof RemoteException remote
            && !remote.getClassName().matches(".*(AlreadyBeingCreated|RecoveryInProgress).*")) {
          throw refused;
        }
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
      }
    }
    return null;
  }

  @Override
  public void createPrivateFolder(Path folder) throws IOException {
    hdfs.mkdirs(folder, new FsPermission((short) 0700));
  }

  @Override
  public OutputStream createPrivateFile(Path file) throws IOException {
    return hdfs.createFile(file)
        .overwrite(false)
        .permission(new FsPermission((short) 0600))
        .build();
  }

  @Override
  public boolean mayChange(Path folder) throws IOException {
    return isPermitted(() -> hdfs.access(folder, FsAction.ALL));
  }

  private static boolean isPermitted(IORunnable step) throws IOException {
    try {
      step.run();
      return true;
    } catch (AccessControlException denied) {
      return false;
    }
  }

  @Override
  public Optional<String> irreplaceable(Path folder) throws IOException {
    FileStatus status = hdfs.getFileStatus(folder);
    if (status.isEncrypted()
        && hdfs.getEZForPath(folder).getPath().equals(folder.toUri().getPath())) {
      return Optional.of("the root of an encryption zone");
    }
    return status.isSnapshotEnabled()
        ? Optional.of("a folder that keeps snapshots")
        : Optional.empty();
  }

  @Override
  public Ownership ownership(Path path) throws IOException {
    FileStatus status = hdfs.getFileStatus(path);
    return new Ownership(status.getOwner(), status.getGroup(), status.getPermission().toShort());
  }

  @Override
  public boolean setOwner(Path path, String owner) throws IOException {
    return isPermitted(() -> hdfs.setOwner(path, owner, null));
  }

  @Override
  public boolean setGroup(Path path, String group) throws IOException {
    return isPermitted(() -> hdfs.setOwner(path, null, group));
  }

  @Override
  public void copyPermissions(Path model, Path target) throws IOException {
    FileStatus wanted = hdfs.getFileStatus(model);
    FileStatus present = hdfs.getFileStatus(target);
    if (present.hasAcl()) {
      hdfs.removeAcl(target);
    }
    if (wanted.hasAcl()) {
      // With an ACL, the mode's group bits are its mask.
      hdfs.setAcl(
          target,
          AclUtil.getAclFromPermAndEntries(
              wanted.getPermission(), hdfs.getAclStatus(model).getEntries()));
    }
    if (present.hasAcl() || !present.getPermission().equals(wanted.getPermission())) {
      hdfs.setPermission(target, wanted.getPermission());
    }
    if (wanted.isDirectory()) {
      copyPolicies(model, target);
    }
  }

  /**
   * Copies only the policies that differ from the parent's, so that the folder goes on inheriting
   * the others.
   */
  private void copyPolicies(Path model, Path target) throws IOException {
    String storage = hdfs.getStoragePolicy(model).getName();
    if (!storage.equals(hdfs.getStoragePolicy(model.getParent()).getName())) {
      hdfs.setStoragePolicy(target, storage);
    }
    if (!erasureCoding(model).equals(erasureCoding(model.getParent()))) {
      hdfs.setErasureCodingPolicy(target, erasureCoding(model));
    }
  }

  private String erasureCoding(Path folder) throws IOException {
    ErasureCodingPolicy policy = hdfs.getErasureCodingPolicy(folder);
    return policy == null ? "replication" : policy.getName();
  }

  @Override
  public boolean copyQuotas(Path model, Path target) throws IOException {
    QuotaUsage quotas = hdfs.getQuotaUsage(model);
    return isPermitted(
        () -> {
          if (quotas.getQuota() >= 0 || quotas.getSpaceQuota() >= 0) {
            hdfs.setQuota(target, quotas.getQuota(), quotas.getSpaceQuota());
          }
          for (StorageType type : StorageType.getTypesSupportingQuota()) {
            if (quotas.getTypeQuota(type) >= 0) {
              hdfs.setQuotaByStorageType(target, type, quotas.getTypeQuota(type));
            }
          }
        });
  }

  /** HDFS lets a quota be set below what a folder already holds. */
  @Override
  public boolean isOverQuota(Path folder) throws IOException {
    QuotaUsage usage = hdfs.getQuotaUsage(folder);
    return exceeds(usage.getFileAndDirectoryCount(), usage.getQuota())
        || exceeds(usage.getSpaceConsumed(), usage.getSpaceQuota())
        || StorageType.getTypesSupportingQuota().stream()
            .anyMatch(type -> exceeds(usage.getTypeConsumed(type), usage.getTypeQuota(type)));
  }

  private static boolean exceeds(long used, long quota) {
    return quota >= 0 && used > quota;
  }
}
