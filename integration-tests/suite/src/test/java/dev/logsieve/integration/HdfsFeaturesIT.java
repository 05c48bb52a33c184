package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.output.folder.Folders;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.UUID;
import org.apache.commons.collections4.ListUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What HDFS can attach to a file or a folder is respected, kept, or refused by name. */
class HdfsFeaturesIT {
  private static final Storage STORAGE = Cluster.STORAGE;

  private DistributedFileSystem hdfs;
  private Path folder;
  private Path out;

  @BeforeEach
  void makeFolder() throws IOException {
    folder = STORAGE.resolve("/features/" + UUID.randomUUID());
    out = Storage.child(folder, "out");
    hdfs = (DistributedFileSystem) STORAGE.fileSystem(folder);
    hdfs.mkdirs(out);
    hdfs.setOwner(folder, "ann", "etl");
    hdfs.setOwner(out, "ann", "etl");
  }

  /** Ann is no superuser. */
  private void publishAsAnn(String content) throws Exception {
    UserGroupInformation.createRemoteUser("ann")
        .doAs(
            (PrivilegedExceptionAction<Void>)
                () -> {
                  Folders.publish(STORAGE, content, out.toString());
                  return null;
                });
  }

  private void assertRefused(String... words) {
    assertThatThrownBy(() -> publishAsAnn("refused"))
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(
            UserException.class,
            refusal -> assertThat(Failure.of(refusal).status().code()).isEqualTo(2));
  }

  private Shell.Ended count(Object input) throws Exception {
    return Release.logsieve(
            "aggregate", "--input", input, "--schema=n INT", "--output", out, "--format=jsonl")
        .end();
  }

  @ParameterizedTest
  @ValueSource(strings = {"in", "in/open.log", "in/*.log"})
  void aFileThatIsStillOpenIsRefusedAlsoThroughViewfsAndWebhdfs(String input) throws IOException {
    Configuration mounted = new Configuration(Cluster.SETTINGS);
    mounted.set("fs.viewfs.mounttable.view.link./data", folder.toString());
    mounted.set("fs.viewfs.impl.disable.cache", "true");
    List<String> paths =
        List.of(folder + "/" + input, "viewfs://view/data/" + input, "viewfs://view/");
    String web =
        "webhdfs://"
            + Cluster.SETTINGS.get("dfs.namenode.http-address")
            + folder.toUri().getPath()
            + "/"
            + input;
    try (FSDataOutputStream open = hdfs.create(Storage.child(folder, "in/open.log"))) {

      open.write("{}\n".getBytes(UTF_8));
      open.hflush();
      open.write("{}\n".getBytes(UTF_8));
      open.hflush();
      for (String path : ListUtils.union(paths, List.of(web))) {
        assertThatThrownBy(() -> FileListing.of(new Storage(mounted), List.of(path), "--input"))
            .hasMessageContaining("open.log is still open for writing");
      }
    }
    assertThat(FileListing.of(new Storage(mounted), paths, "--input").bytes()).isEqualTo(6);
    assertThat(FileListing.of(new Storage(mounted), List.of(web), "--input").bytes()).isEqualTo(6);
  }

  @Test
  void theRunFailsWithStatus3UntilTheFileIsClosed() throws Exception {
    Path file = Storage.child(folder, "in/open.log");
    try (FSDataOutputStream open = hdfs.create(file)) {
      for (int lines : List.of(5100, 20_000)) {
        open.write("{\"n\":1}\n".repeat(lines).getBytes(UTF_8));
        open.hflush();
      }
      Shell.Ended ended = count(file.getParent());
      assertThat(ended.status()).as(ended.said()).isEqualTo(3);
      assertThat(
              new String(STORAGE.read(Storage.child(folder, ".logsieve/out/failed.json")), UTF_8))
          .contains("open.log");
    }
    count(file.getParent()).succeeded();
    assertThat(Published.at(STORAGE, out.toString()).rows()).containsExactly("{\"count\":25100}");
  }

  @Test
  void theRootOfAnEncryptionZoneIsRefusedAndAFolderInsideItIsEncrypted() throws Exception {
    hdfs.createEncryptionZone(out, "test");
    assertRefused("root of an encryption zone", "a folder inside it");
    assertThat(hdfs.getEZForPath(out)).isNotNull();
    for (String content : List.of("old", "new")) {
      Folders.publish(STORAGE, content, out + "/inside");
    }
    assertThat(hdfs.getFileStatus(Storage.child(out, "inside/part-2")).isEncrypted()).isTrue();
    assertThat(Folders.content(Cluster.STORAGE, out + "/inside")).isEqualTo("new");
  }

  @Test
  void aFolderWithSnapshotsIsRefused() throws IOException {
    hdfs.allowSnapshot(out);
    assertRefused("snapshots");
  }

  @Test
  void aQuotaIsKeptOrElseTheRunIsRefused() throws Exception {
    hdfs.setQuota(out, 50, 1L << 30);
    hdfs.setQuotaByStorageType(out, StorageType.SSD, 1 << 20);
    assertRefused("has a quota");
    Folders.publish(STORAGE, "old", out.toString());
    QuotaUsage quotas = hdfs.getQuotaUsage(out);
    assertThat(
            List.of(
                quotas.getQuota(), quotas.getSpaceQuota(), quotas.getTypeQuota(StorageType.SSD)))
        .containsExactly(50L, 1L << 30, 1L << 20);
    assertThat(hdfs.getFileStatus(out).getOwner()).isEqualTo("ann");

    hdfs.setQuota(out, 50, 5000);
    assertThatThrownBy(() -> Folders.publish(STORAGE, "x".repeat(5000), out.toString()))
        .hasMessageContaining("larger than the quota");
    assertThat(Folders.content(Cluster.STORAGE, out.toString())).isEqualTo("old");
  }

  @Test
  void anAclIsKeptAndTheParentsAddsNothing() throws Exception {
    hdfs.modifyAclEntries(folder, AclEntry.parseAclSpec("default:user:eve:r-x", true));
    hdfs.setAcl(
        out,
        AclEntry.parseAclSpec(
            "user::rwx,user:bob:rwx,group::---,other::---,default:user::rwx,default:user:bob:r-x,default:group::---,default:other::---",
            true));
    String acl =
        hdfs.getAclStatus(out).getEntries() + " " + hdfs.getFileStatus(out).getPermission();
    for (String content : List.of("old", "new")) {
      publishAsAnn(content);
      assertThat(
              hdfs.getAclStatus(out).getEntries() + " " + hdfs.getFileStatus(out).getPermission())
          .isEqualTo(acl);
      assertThat(hdfs.getAclStatus(Storage.child(out, "a/part-1")).getEntries().toString())
          .contains("user:bob:r-x", "group::---")
          .doesNotContain("eve");
    }
  }

  @Test
  void aGroupThatCannotBeKeptIsRefusedWhereItDecidesAccess() throws Exception {
    hdfs.setOwner(out, null, "auditors");
    hdfs.setPermission(out, new FsPermission("750"));
    assertRefused("group auditors");
    hdfs.setPermission(out, new FsPermission("755"));
    publishAsAnn("new");
    assertThat(Folders.content(Cluster.STORAGE, out.toString())).isEqualTo("new");
  }

  @Test
  void aFolderThatMayNotBeChangedIsRefusedUntilItIsMended() throws Exception {
    publishAsAnn("old");
    for (Path locked : List.of(folder, out, Storage.child(out, "a"))) {
      hdfs.setPermission(locked, new FsPermission("555"));
      assertRefused("you may not write to " + locked + ".");
      hdfs.setPermission(locked, new FsPermission("755"));
    }
    publishAsAnn("new");
    assertThat(Folders.content(Cluster.STORAGE, out.toString())).isEqualTo("new");
  }

  @Test
  void storagePoliciesAreKept() throws Exception {
    hdfs.enableErasureCodingPolicy("XOR-2-1-1024k");
    hdfs.setErasureCodingPolicy(out, "XOR-2-1-1024k");
    hdfs.setStoragePolicy(out, "ALL_SSD");
    publishAsAnn("new");
    for (Path path : List.of(out, Storage.child(out, "a/part-1"))) {
      assertThat(hdfs.getErasureCodingPolicy(path).getName()).isEqualTo("XOR-2-1-1024k");
      assertThat(hdfs.getStoragePolicy(path).getName()).isEqualTo("ALL_SSD");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rerunsWorkBelowAnErasureCodedFolder(boolean lockIsErasureCoded) throws Exception {
    hdfs.enableErasureCodingPolicy("XOR-2-1-1024k");
    hdfs.setErasureCodingPolicy(folder, "XOR-2-1-1024k");
    if (lockIsErasureCoded) {
      STORAGE.write(Storage.child(folder, ".logsieve/out/lock"), new byte[0]);
    }
    for (String content : List.of("one", "two", "three")) {
      Folders.publish(STORAGE, content, out.toString());
      assertThat(Folders.content(Cluster.STORAGE, out.toString())).isEqualTo(content);
    }
  }
}
