//! This process's life: its analysis threads, and ending without leaving a child behind.

use std::io;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use opaque_insight::Workspace;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const EDITOR_CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// Starts a thread that can own a [`Workspace`].
pub fn spawn_analysis<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().name("analysis".into()).stack_size(Workspace::STACK_SIZE).spawn(work)
}

/// Ends the process and all that it started: Cargo, build scripts, the proc-macro server.
pub fn exit(status: i32) -> ! {
    let mut system = System::new();
    refresh(&mut system, ProcessesToUpdate::All);
    // All are found before any is killed, since an orphan no longer names its parent.
    let mut family = vec![Pid::from_u32(std::process::id())];
    let mut searched = 0;
    while let Some(&parent) = family.get(searched) {
        let children = system.processes().values().filter(|process| process.parent() == Some(parent));
        let children: Vec<Pid> = children.map(|child| child.pid()).filter(|pid| !family.contains(pid)).collect();
        family.extend(children);
        searched += 1;
    }
    for descendant in family[1..].iter().filter_map(|&pid| system.process(pid)) {
        descendant.kill();
    }
    std::process::exit(status)
}

/// Makes a request to terminate go through [`exit`].
pub fn exit_on_signals() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM]) {
            thread::spawn(move || signals.forever().next().map(|signal| exit(128 + signal)));
        }
    }
}

/// Exits when the editor is gone, even if another process keeps our input open.
pub fn exit_with(editor: u32) {
    let editor = Pid::from_u32(editor);
    let mut system = System::new();
    let mut is_alive = move || {
        refresh(&mut system, ProcessesToUpdate::Some(&[editor]));
        system.process(editor).is_some_and(|process| process.status() != ProcessStatus::Zombie)
    };
    // An editor outside our container cannot be seen at all.
    if is_alive() {
        thread::spawn(move || {
            while is_alive() {
                thread::sleep(EDITOR_CHECK_INTERVAL);
            }
            exit(1)
        });
    }
}

fn refresh(system: &mut System, processes: ProcessesToUpdate<'_>) {
    system.refresh_processes_specifics(processes, true, ProcessRefreshKind::nothing().without_tasks());
}
