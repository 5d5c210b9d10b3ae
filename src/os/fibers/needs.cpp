#include "os/fibers/needs.hpp"

#include <cstdio>

#include "os/fibers/descriptors.hpp"

namespace tutti::os {
namespace {

template <int index>
bool is_set(const CallArguments& arguments) {
  return static_cast<int>(arguments[index]) != 0;
}

template <int index>
bool is_standard_stream(const CallArguments& arguments) {
  return is_standard(fileno(reinterpret_cast<std::FILE*>(arguments[index])));
}

constexpr std::string_view wide = "uses the standard streams with wide characters";
constexpr std::string_view meets = "may wait for another rank in shared memory";
constexpr std::string_view pipes = "may wait for another rank at a pipe or a socket";

using enum Need::Call;

constexpr std::array all_needs = {
    Need{"alarm ualarm", "sets a timer in real time", stops, is_set<0>},
    Need{"setitimer timer_create timerfd_create _gfortran_alarm_*", "sets a timer in real time"},
    Need{"pause sigwait sigwaitinfo sigtimedwait sigsuspend signalfd", "waits for a signal"},
    Need{"wprintf __wprintf_chk vwprintf __vwprintf_chk putwchar getwchar wscanf __isoc99_wscanf "
         "__isoc23_wscanf",
         wide},
    Need{"putwc", wide, stops, is_standard_stream<1>, false},
    Need{"getwc", wide, stops, is_standard_stream<0>, false},
    Need{"_ZSt4wcin _ZSt5wcout _ZSt5wcerr _ZSt5wclog", wide, passes},  // They call those two.
    Need{"_ZNSt6locale6globalERKS_", "sets the global C++ locale"},
    Need{"hcreate hsearch re_comp re_exec getdate getusershell getpwent* getgrent* getspent* "
         "fgetpwent fgetgrent gethostent* getnetent* getprotoent* getservent* getnetgrent* getut* "
         "getfsent getttyent register_printf_*",
         "uses state that the C library keeps for the whole process"},
    Need{"makecontext swapcontext", "switches between stacks of its own"},
    Need{"aio_read* aio_write* lio_listio* getaddrinfo_a", "has the C library start threads"},
    Need{"dlmopen", "loads libraries into a namespace of their own"},
    Need{
        "clone daemon forkpty setsid chroot unshare setns setuid seteuid setreuid setresuid setgid "
        "setegid setregid setresgid",
        "changes what its process is"},
    Need{"execl execle execlp execv execve execvp execvpe fexecve",
         "replaces its program by another", stops, nullptr, false},

    Need{"pthread_mutexattr_setpshared pthread_condattr_setpshared pthread_rwlockattr_setpshared "
         "pthread_barrierattr_setpshared",
         meets, stops_auto, is_set<1>},
    Need{"sem_init", meets, stops_auto, is_set<1>, false},
    Need{"sem_open semop semtimedop mq_open msgrcv", meets, stops_auto},
    Need{"mkfifo mkfifoat listen", pipes, stops_auto},

    Need{"sem_wait", meets, passes},
    Need{"mknod mknodat bind", pipes, passes},
    Need{"sigprocmask pthread_sigmask sigaltstack", "changes how it takes signals", passes},
    Need{"setrlimit setrlimit64 prlimit prlimit64 setpriority nice prctl sched_setparam "
         "sched_setscheduler setpgid "
         "pthread_setname_np numa_run_on_node* numa_bind numa_set_* "
         "numa_sched_setaffinity textdomain openlog",
         "changes a setting of its process", passes},
    Need{"getpgid getsid getpriority sched_getparam sched_getscheduler",
         "asks Linux about a process", passes},
    Need{"qecvt qfcvt l64a getgrgid getgrnam getspnam gethostbyname2 gethostbyaddr getmntent "
         "ttyname "
         "ptsname getpass getservbyname getservbyport getprotobyname getprotobynumber getnetbyname "
         "getnetbyaddr ether_ntoa ether_aton",
         "gets a result in a buffer that they would share", passes},
};

}  // namespace

std::span<const Need> needs() {
  return all_needs;
}

}  // namespace tutti::os
