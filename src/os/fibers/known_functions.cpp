#include "os/fibers/known_functions.hpp"

#include <algorithm>

namespace tutti::os {
namespace {

// The lists hold plain names: see `plain_name`.

// Each rank has its own state for these, or they follow the simulation.
constexpr std::string_view made_private = R"(
  libc_start_main exit Exit quick_exit atexit on_exit cxa_* abort assert* stack_chk_fail chk_fail
  err errx verr verrx warn warnx vwarn vwarnx error error_at_line errno_location
  stdin stdout stderr freopen fclose setbuf setbuffer setlinebuf setvbuf read write close dup2 dup3
  rand srand random srandom initstate setstate drand48 erand48 lrand48 nrand48 mrand48 jrand48
  srand48 seed48 lcong48 strtok getopt getopt_long getopt_long_only posix_getopt optarg opterr
  optind optopt environ getenv secure_getenv setenv unsetenv putenv clearenv chdir fchdir getcwd
  getwd get_current_dir_name umask setlocale localtime gmtime ctime asctime
  time gettimeofday clock clock_gettime timespec_get ftime times getrusage sleep usleep nanosleep
  clock_nanosleep thrd_sleep select poll gethostname uname gethostid getpid gettid flock lockf
  signal sysv_signal bsd_signal sigaction raise kill
  pthread_key_create pthread_key_delete pthread_getspecific pthread_setspecific
)";

// These work on their arguments alone, or on what is the same for every rank.
constexpr std::string_view computing = R"(
  str* stp* mem* wcs* wcp* wmem* mb* wc* is* to* ctype_* bcmp bcopy bzero explicit_bzero index rindex
  rawmemchr swab ffs* btowc c8rtomb c16rtomb c32rtomb ato* a64l l64a ecvt fcvt gcvt qecvt qfcvt qgcvt
  abs labs llabs imaxabs div ldiv lldiv imaxdiv copysign* finite* frexp* ldexp* modf* scalbn* signbit*
  qsort bsearch lfind lsearch tsearch tfind tdelete twalk tdestroy insque remque obstack_* argz_* envz_*
  argp_* getsubopt regcomp regerror regexec regfree fnmatch glob* wordexp wordfree basename dirname
  xpg_* rpmatch iconv* htonl htons ntohl ntohs inet_* in6addr_* xdr* gnu_* cmsg_nxthdr fdelt*
  malloc* calloc realloc reallocarray free aligned_alloc posix_memalign valloc pvalloc mallinfo* mallopt
  mmap munmap mremap mprotect msync madvise posix_madvise mincore mlock* munlock* sbrk
  setjmp longjmp sigsetjmp siglongjmp backtrace* dl_* dladdr* dlsym dlvsym dlerror dlclose dlinfo
  tls_get_addr libc_single_threaded libc_stack_end libc_current_sigrt* register_atfork cyg_profile_*
  difftime mktime timegm timelocal dysize tzset tzname timezone daylight clock_getres timespec_getres
  localeconv nl_langinfo newlocale duplocale freelocale uselocale gettext dgettext dcgettext ngettext
  dngettext dcngettext textdomain bindtextdomain bind_textdomain_codeset arc4random* getrandom getentropy
  progname* program_invocation_* sys_errlist sys_nerr sys_siglist
)";

// A rank's files are its own, because no other rank has their handles.
constexpr std::string_view files = R"(
  printf fprintf sprintf snprintf asprintf dprintf swprintf fwprintf vprintf vfprintf vsprintf
  vsnprintf vasprintf vdprintf vswprintf vfwprintf scanf fscanf sscanf swscanf fwscanf vscanf vfscanf
  vsscanf vswscanf vfwscanf perror psignal fopen fdopen fmemopen fopencookie open_memstream
  open_wmemstream tmpfile tmpnam tempnam fflush fread fwrite fgetc fgets fgetwc fgetws fputc fputs fputwc
  fputws getc getchar gets getw getwc getline getdelim putc putchar puts putw putwc ungetc ungetwc fseek*
  ftell* fgetpos fsetpos rewind feof ferror clearerr fileno fwide flockfile ftrylockfile funlockfile
  fpurge fpending fbufsize flbf freadable freading fwritable fwriting fsetlocking overflow uflow underflow
  IO_getc IO_putc IO_feof IO_ferror open open_2 open64_2 openat* creat pread* pwrite* readv writev lseek
  dup pipe* fcntl ioctl fsync fdatasync sync* truncate ftruncate fallocate posix_fallocate
  posix_fadvise readahead sendfile copy_file_range splice stat* fstat* lstat xstat fxstat* lxstat access
  eaccess euidaccess faccessat chmod fchmod* chown fchown* lchown link* symlink* readlink* unlink* remove
  rename* mkdir* rmdir mkfifo* mknod* mkstemp* mkostemp* mkdtemp mktemp realpath canonicalize_file_name
  utime* futime* lutimes pathconf fpathconf opendir fdopendir readdir rewinddir seekdir telldir closedir
  dirfd scandir* alphasort versionsort ftw nftw fts* getxattr fgetxattr lgetxattr setxattr fsetxattr
  listxattr setmntent getmntent endmntent hasmntopt ttyname ctermid tcgetattr tcsetattr tcflush
  socket* bind listen accept* connect shutdown send* recv* getsock* setsockopt getpeername epoll_*
  shm* ftok openlog syslog vsyslog closelog
)";

// Questions about the real machine, other processes, and locks. Some of these raise a doubt: see
// `doubt_about_fibers`.
constexpr std::string_view machine = R"(
  sysconf confstr sysinfo getauxval getpagesize getdtablesize get_nprocs* get_phys_pages
  get_avphys_pages getloadavg getcpu getppid getpgid getpgrp getsid getuid geteuid getgid
  getegid getgroups getlogin cuserid getpwnam getpwuid getgrgid getgrnam getdomainname
  gethostbyname* gethostbyaddr getaddrinfo freeaddrinfo getnameinfo gai_strerror getifaddrs freeifaddrs
  if_* h_errno_location herror hstrerror getrlimit setrlimit prlimit getpriority setpriority nice sched_*
  syscall prctl system popen pclose fork exec* posix_spawn* wait* sigemptyset sigfillset sigaddset
  sigdelset sigismember sigprocmask sigaltstack sigabbrev_np sigdescr_np
  pthread_self pthread_equal pthread_once pthread_mutex* pthread_rwlock* pthread_spin_* pthread_cond*
  pthread_attr_* pthread_barrier* pthread_join pthread_detach pthread_sigmask pthread_getaffinity_np
  pthread_setaffinity_np pthread_getname_np pthread_setname_np pthread_setcancelstate call_once mtx_*
  thrd_yield thrd_current sem_init sem_destroy sem_post sem_wait sem_trywait sem_getvalue
)";

// Without the marks of a variant: __isoc99_scanf, __printf_chk, fopen64 and putc_unlocked are
// scanf, printf, fopen and putc.
std::string_view plain_name(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  for (const std::string_view prefix : {"isoc99_", "isoc23_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  for (const std::string_view suffix : {"_chk", "_unlocked", "_l", "64"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

}  // namespace

bool is_listed(std::string_view list, std::string_view name) {
  if (name.empty()) return false;
  const auto is_blank = [&](std::size_t at) { return at >= list.size() || list[at] <= ' '; };
  for (std::size_t at = list.find(name[0]); at < list.size(); at = list.find(name[0], at + 1)) {
    if (at > 0 && !is_blank(at - 1)) continue;
    const std::string_view rest = list.substr(at);
    const auto [in_name, in_rest] = std::ranges::mismatch(name, rest);
    if (in_rest != rest.end() && *in_rest == '*') return true;
    if (in_name == name.end() && is_blank(at + name.size())) return true;
  }
  return false;
}

bool is_known_c_function(std::string_view symbol) {
  const std::string_view name = plain_name(symbol);
  const bool reentrant = name.ends_with("_r") && !name.ends_with("ent_r");
  return reentrant || is_listed(made_private, name) || is_listed(computing, name) ||
         is_listed(files, name) || is_listed(machine, name);
}

}  // namespace tutti::os
