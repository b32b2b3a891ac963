//! Shares the parts of a question among the cores.
//!
//! All threads share one database. It can evict only while none of them reads it, so the work goes in rounds.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use opaque_frontend::Focus;

use super::Session;
use crate::Cancelled;
use crate::analysis::Analysis;

pub(crate) const STACK_SIZE: usize = 256 << 20;
/// Each has a file's bodies in memory, so more would add much of that and little speed.
const MOST_THREADS: usize = 8;

/// The answers for the parts of a question, in their order.
pub(crate) struct Answers<T> {
    /// `None` for a part that panicked, or that was not reached before the question was cancelled.
    pub(crate) parts: Vec<Option<T>>,
    pub(crate) ending: Result<(), Cancelled>,
}

impl<T> Answers<T> {
    pub(crate) fn unless_cancelled(self) -> Result<Vec<Option<T>>, Cancelled> {
        self.ending.map(|()| self.parts)
    }
}

/// Takes parts until there are none left, or an eviction is due.
type Work<'a> = &'a (dyn Fn(&Analysis<'_>) + Sync);

pub(crate) fn threads() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS)
}

impl Session {
    pub(crate) fn ask_in_parts<P: Sync, T: Send>(
        &mut self,
        focus: Focus<'_>,
        parts: &[P],
        question: impl Fn(&Analysis<'_>, &P) -> T + Sync,
    ) -> Answers<T> {
        let (next, (sender, answered)) = (AtomicUsize::new(0), mpsc::channel());
        let take_parts = |cx: &Analysis<'_>| {
            while !cx.project.is_due_for_eviction() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(part) = parts.get(index) else { break };
                _ = sender.send((index, cx.guarded(|| question(cx, part))));
            }
        };
        let is_finished = || next.load(Ordering::Relaxed) >= parts.len();
        let ending = self.ask(focus, |_| true).and_then(|is_caught_up| match is_caught_up {
            true => self.work_in_rounds(threads().min(parts.len()), &take_parts, is_finished),
            false => Ok(()),
        });
        let mut answers = Vec::from_iter(parts.iter().map(|_| None));
        answered.try_iter().for_each(|(index, answer)| answers[index] = answer);
        Answers { parts: answers, ending }
    }

    fn work_in_rounds(
        &mut self,
        threads: usize,
        work: Work<'_>,
        is_finished: impl Fn() -> bool,
    ) -> Result<(), Cancelled> {
        while !is_finished() {
            self.project.evict_if_due();
            thread::scope(|scope| {
                let start_helper = |_| {
                    let session = Session::new(self.project.fork(), self.options.clone(), &self.folder);
                    let help = move || {
                        tracing::debug!("a helper joins a round");
                        session.query(work)
                    };
                    thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, help).ok()
                };
                let helpers = Vec::from_iter((1..threads).filter_map(start_helper));
                let own = self.query(work);
                helpers.into_iter().filter_map(|helper| helper.join().ok()).fold(own, Result::and)
            })?;
        }
        Ok(())
    }
}
