package gcl.io;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardOpenOption;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The real file system, behind paths that show a test each change before it is made. */
final class WatchedDisk extends FileSystemProvider {
  enum Action {
    CREATE,
    LOCK,
    READ,
    WRITE,
    SYNC,
    TRUNCATE,
    RENAME,
    DELETE
  }

  /** Only a read or a write has a position and bytes. */
  record Change(Action action, String file, long position, long bytes) {}

  interface Watcher {
    /** Is called on the thread that makes the change, and may throw in its place. */
    void before(Change change) throws IOException;
  }

  private static final FileSystemProvider REAL = FileSystems.getDefault().provider();

  private final FileSystem system = new WatchedSystem();
  private final Watcher watcher;
  private final UnaryOperator<Path> mount;

  private WatchedDisk(Watcher watcher, UnaryOperator<Path> mount) {
    this.watcher = watcher;
    this.mount = mount;
  }

  /** Returns a path whose changes, and those of all paths made from it, are watched. */
  static Path watch(Path real, Watcher watcher) {
    return watchOnly(real, action -> action != Action.READ, watcher);
  }

  /** Returns a path whose reads at a position are watched likewise. */
  static Path watchReads(Path real, Watcher watcher) {
    return watchOnly(real, action -> action == Action.READ, watcher);
  }

  private static Path watchOnly(Path real, Predicate<Action> shown, Watcher watcher) {
    Watcher filtered =
        change -> {
          if (shown.test(change.action)) {
            watcher.before(change);
          }
        };
    return new WatchedDisk(filtered, path -> path).wrap(real);
  }

  /** Returns a folder's path that leads to another folder, as /tmp does on another host. */
  static Path mountedFrom(Path folder, Path other) {
    return new WatchedDisk(_ -> {}, path -> other.resolve(folder.relativize(path))).wrap(folder);
  }

  private Path wrap(Path plain) {
    return (Path)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Path.class}, new WatchedPath(plain));
  }

  private static Object unwrap(Object value) {
    return value instanceof Proxy && Proxy.getInvocationHandler(value) instanceof WatchedPath path
        ? path.plain
        : value;
  }

  private Path real(Path path) {
    return mount.apply((Path) unwrap(path));
  }

  private void before(Action action, Path path) throws IOException {
    watcher.before(new Change(action, path.getFileName().toString(), 0, 0));
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    if (options.contains(StandardOpenOption.CREATE_NEW)) {
      before(Action.CREATE, path);
    }
    return new WatchedChannel(path, REAL.newFileChannel(real(path), options, attributes));
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options, attributes);
  }

  @Override
  public void delete(Path path) throws IOException {
    before(Action.DELETE, path);
    REAL.delete(real(path));
  }

  @Override
  public void move(Path from, Path to, CopyOption... options) throws IOException {
    before(Action.RENAME, to);
    REAL.move(real(from), real(to), options);
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
    return REAL.newDirectoryStream(real(folder), filter);
  }

  @Override
  public boolean isSameFile(Path one, Path other) throws IOException {
    return REAL.isSameFile(real(one), real(other));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    REAL.checkAccess(real(path), modes);
  }

  @Override
  public <V extends FileAttributeView> V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return Files.getFileAttributeView(real(path), type, options);
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    return REAL.readAttributes(real(path), type, options);
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void createDirectory(Path folder, FileAttribute<?>... attributes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void copy(Path from, Path to, CopyOption... options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean isHidden(Path path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileStore getFileStore(Path path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String getScheme() {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Path getPath(URI uri) {
    throw new UnsupportedOperationException();
  }

  private final class WatchedPath implements InvocationHandler {
    private final Path plain;

    WatchedPath(Path plain) {
      this.plain = plain;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
      if (method.getName().equals("getFileSystem")) {
        return system;
      }
      try {
        Object[] unwrapped =
            args == null ? null : Arrays.stream(args).map(WatchedDisk::unwrap).toArray();
        Object result = method.invoke(plain, unwrapped);
        return result instanceof Path path ? wrap(path) : result;
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }

  private final class WatchedChannel extends FileChannel {
    private final Path path;
    private final FileChannel real;

    WatchedChannel(Path path, FileChannel real) {
      this.path = path;
      this.real = real;
    }

    @Override
    public int write(ByteBuffer from, long at) throws IOException {
      watcher.before(new Change(Action.WRITE, path.getFileName() + "", at, from.remaining()));
      return real.write(from, at);
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
      int written = write(from, position());
      position(position() + written);
      return written;
    }

    @Override
    public void force(boolean metadata) throws IOException {
      before(Action.SYNC, path);
      real.force(metadata);
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
      before(Action.TRUNCATE, path);
      real.truncate(size);
      return this;
    }

    @Override
    public FileLock tryLock(long at, long size, boolean shared) throws IOException {
      before(Action.LOCK, path);
      return real.tryLock(at, size, shared);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
      return real.read(into);
    }

    @Override
    public int read(ByteBuffer into, long at) throws IOException {
      watcher.before(new Change(Action.READ, path.getFileName().toString(), at, into.remaining()));
      return real.read(into, at);
    }

    @Override
    public long position() throws IOException {
      return real.position();
    }

    @Override
    public FileChannel position(long at) throws IOException {
      real.position(at);
      return this;
    }

    @Override
    public long size() throws IOException {
      return real.size();
    }

    @Override
    public long transferTo(long at, long count, WritableByteChannel to) throws IOException {
      return real.transferTo(at, count, to);
    }

    @Override
    protected void implCloseChannel() throws IOException {
      real.close();
    }

    @Override
    public long read(ByteBuffer[] into, int first, int count) {
      throw new UnsupportedOperationException();
    }

    @Override
    public long write(ByteBuffer[] from, int first, int count) {
      throw new UnsupportedOperationException();
    }

    @Override
    public long transferFrom(ReadableByteChannel from, long at, long count) {
      throw new UnsupportedOperationException();
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long at, long size) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FileLock lock(long at, long size, boolean shared) {
      throw new UnsupportedOperationException();
    }
  }

  private final class WatchedSystem extends FileSystem {
    @Override
    public FileSystemProvider provider() {
      return WatchedDisk.this;
    }

    @Override
    public Path getPath(String first, String... more) {
      return wrap(Path.of(first, more));
    }

    @Override
    public void close() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isReadOnly() {
      throw new UnsupportedOperationException();
    }

    @Override
    public String getSeparator() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<Path> getRootDirectories() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
      throw new UnsupportedOperationException();
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
      throw new UnsupportedOperationException();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
      throw new UnsupportedOperationException();
    }

    @Override
    public WatchService newWatchService() {
      throw new UnsupportedOperationException();
    }
  }
}
