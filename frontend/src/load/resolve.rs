//! Resolves the names of crates, on every core.
//!
//! A crate waits for its dependencies, so a core is often idle. It then does work that would otherwise come later.

use std::collections::VecDeque;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Instant;

use opaque_project::{Cancelled, OnProgress};
use parking_lot::{Condvar, Mutex};
use ra_ap_base_db::{Crate, CrateOrigin, SourceDatabase};
use ra_ap_hir_def::lang_item::crate_lang_items;
use ra_ap_hir_def::nameres::crate_def_map;
use rustc_hash::FxHashSet;

use super::{Database, bounded, read_ahead};

/// Parsing recurses as deep as the code nests.
pub(super) const STACK_SIZE: usize = 256 << 20;

/// What lowering can do for a crate as soon as its names are resolved, while its syntax trees are still in memory.
pub(crate) trait IndexImpls {
    fn index_impls(&self, krate: Crate);
}

#[derive(Clone, Copy)]
enum Task {
    Resolve(Crate),
    ReadAhead(Crate),
    Index(Crate),
}

#[derive(Default)]
struct Queue {
    waiting: Vec<Crate>,
    /// Those waiting, and those being resolved.
    unfinished: FxHashSet<Crate>,
    unread: VecDeque<Crate>,
    unindexed: VecDeque<Crate>,
    runaways: Vec<Crate>,
    is_cancelled: bool,
    pauses_for_eviction: bool,
}

/// `crates` must include their dependencies, unless those are resolved. Returns the ones whose macros never end.
pub(super) fn resolve(db: &mut Database, crates: &[Crate], progress: &OnProgress) -> Result<Vec<Crate>, Cancelled> {
    let mut queue = Queue { pauses_for_eviction: true, ..Queue::new(db, crates) };
    loop {
        queue = work_through(db, queue, progress);
        if queue.is_cancelled {
            return Err(Cancelled);
        }
        if queue.waiting.is_empty() || !queue.runaways.is_empty() {
            return Ok(queue.runaways);
        }
        db.evict();
    }
}

/// Does some of [`resolve`]'s work ahead of time, while another thread reads the database.
pub(super) fn resolve_ahead(db: &Database, crates: &[Crate], progress: &OnProgress) {
    work_through(db, Queue::new(db, crates), progress);
}

impl Queue {
    fn new(db: &Database, crates: &[Crate]) -> Queue {
        let mut unread = crates.to_vec();
        unread.sort_by_cached_key(|krate| krate.transitive_deps(db).len());
        let unfinished = crates.iter().copied().collect();
        Queue { waiting: crates.to_vec(), unfinished, unread: unread.into(), ..Queue::default() }
    }
}

fn work_through(db: &Database, queue: Queue, progress: &OnProgress) -> Queue {
    let (crates, queue) = (queue.waiting.len(), Mutex::new(queue));
    let finished_one = Condvar::new();
    let work = |db: &Database| {
        while let Some(task) = next_task(db, &queue, &finished_one) {
            // A panic is met again, and reported, by the first question that needs this crate.
            let ended = catch_unwind(AssertUnwindSafe(|| run(db, task, progress)));
            let mut queue = queue.lock();
            queue.is_cancelled |= matches!(ended, Ok(Err(Cancelled)));
            if let Task::Resolve(krate) = task {
                queue.unfinished.remove(&krate);
                queue.unindexed.extend(Some(krate).filter(|&it| is_std(db, it) || db.interface(it).is_none()));
                queue.runaways.extend(matches!(ended, Ok(Ok(false))).then_some(krate));
            }
            finished_one.notify_all();
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, NonZero::get).min(crates) {
            let db = db.clone();
            // Without another thread, this one does it all.
            _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || work(&db));
        }
        work(db);
    });
    queue.into_inner()
}

/// Whether its macros came to an end. A published crate is known to compile.
pub(super) fn resolve_one(db: &Database, krate: Crate) -> Result<bool, Cancelled> {
    let resolve = || _ = crate_def_map(db, krate);
    db.query(|db| {
        if krate.data(db).origin.is_local() {
            return bounded(db, resolve).is_some();
        }
        resolve();
        true
    })
}

fn run(db: &Database, task: Task, progress: &OnProgress) -> Result<bool, Cancelled> {
    match task {
        Task::Resolve(krate) => {
            let name = krate.extra_data(db).display_name.as_ref().map(ToString::to_string).unwrap_or_default();
            progress(&format!("resolving names in {name}"));
            let start = Instant::now();
            return resolve_one(db, krate).inspect(|_| tracing::debug!("resolved {name} in {:?}", start.elapsed()));
        }
        Task::ReadAhead(krate) => db.query(|db| read_ahead::parse_modules(db, krate))?,
        Task::Index(krate) => db.query(|db| {
            db.index_impls(krate);
            if is_std(db, krate) {
                crate_lang_items(db, krate);
            }
        })?,
    }
    Ok(true)
}

fn next_task(db: &Database, queue: &Mutex<Queue>, finished_one: &Condvar) -> Option<Task> {
    let mut queue = queue.lock();
    while !queue.is_cancelled && queue.runaways.is_empty() {
        if queue.pauses_for_eviction && !queue.waiting.is_empty() && db.is_due_for_eviction() {
            break;
        }
        let is_ready =
            |krate: &Crate| krate.data(db).dependencies.iter().all(|it| !queue.unfinished.contains(&it.crate_id));
        if let Some(ready) = queue.waiting.iter().position(is_ready) {
            return Some(Task::Resolve(queue.waiting.remove(ready)));
        }
        // Every question needs std's index. Another crate's is only worth a core that has nothing else to do.
        let is_done = queue.unfinished.is_empty();
        while let Some(krate) = queue.unindexed.pop_front() {
            if !is_done || is_std(db, krate) {
                return Some(Task::Index(krate));
            }
        }
        while let Some(krate) = queue.unread.pop_front() {
            if queue.unfinished.contains(&krate) {
                return Some(Task::ReadAhead(krate));
            }
        }
        if is_done {
            break;
        }
        finished_one.wait(&mut queue);
    }
    None
}

pub(crate) fn is_std(db: &dyn SourceDatabase, krate: Crate) -> bool {
    matches!(krate.data(db).origin, CrateOrigin::Lang(_))
}
