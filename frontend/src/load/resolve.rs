//! Resolves the names of crates, on every core.

use std::num::NonZero;
use std::thread;

use parking_lot::{Condvar, Mutex};
use ra_ap_base_db::Crate;
use ra_ap_hir_def::nameres::crate_def_map;
use rustc_hash::FxHashSet;

use super::{Cancelled, Database, OnProgress, bounded};

/// Parsing recurses as deep as the code nests.
pub(super) const STACK_SIZE: usize = 256 << 20;

/// The crates that are left, and those that are being resolved.
struct Queue {
    waiting: Vec<Crate>,
    unfinished: FxHashSet<Crate>,
    runaways: Vec<Crate>,
    is_cancelled: bool,
}

/// `crates` must include their dependencies, unless those are resolved. Returns the ones whose macros never end.
pub(super) fn resolve(db: &Database, crates: &[Crate], progress: &OnProgress) -> Result<Vec<Crate>, Cancelled> {
    let unfinished = crates.iter().copied().collect();
    let queue = Mutex::new(Queue { waiting: crates.to_vec(), unfinished, runaways: Vec::new(), is_cancelled: false });
    let finished_one = Condvar::new();
    let work = |db: &Database| {
        while let Some(krate) = take_ready(db, &queue, &finished_one) {
            let name = krate.extra_data(db).display_name.as_ref().map(ToString::to_string).unwrap_or_default();
            progress(&format!("resolving names in {name}"));
            // A panic is met again, and reported, by the first question that needs this crate.
            let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| resolve_one(db, krate)));
            let mut queue = queue.lock();
            queue.unfinished.remove(&krate);
            queue.is_cancelled |= matches!(ended, Ok(Err(Cancelled)));
            queue.runaways.extend(matches!(ended, Ok(Ok(false))).then_some(krate));
            finished_one.notify_all();
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, NonZero::get).min(crates.len()) {
            let db = db.clone();
            // Without another thread, this one does it all.
            _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || work(&db));
        }
        work(db);
    });
    let queue = queue.into_inner();
    if queue.is_cancelled { Err(Cancelled) } else { Ok(queue.runaways) }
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

fn take_ready(db: &Database, queue: &Mutex<Queue>, finished_one: &Condvar) -> Option<Crate> {
    let mut queue = queue.lock();
    while !queue.is_cancelled && queue.runaways.is_empty() && !queue.waiting.is_empty() {
        let is_ready =
            |krate: &Crate| krate.data(db).dependencies.iter().all(|it| !queue.unfinished.contains(&it.crate_id));
        match queue.waiting.iter().position(is_ready) {
            Some(ready) => return Some(queue.waiting.remove(ready)),
            None => finished_one.wait(&mut queue),
        }
    }
    None
}
