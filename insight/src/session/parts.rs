//! Shares the parts of a question among the cores.
//!
//! Ids and memos belong to one thread, so each helper has a session of its own, and hands back plain data. What the
//! front end has parsed and resolved is shared. It can be evicted only while no thread reads it, so the work goes in
//! rounds.

use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use opaque_frontend::{Focus, Fork};
use opaque_typeck::Memory;

use super::Session;
use crate::analysis::Analysis;
use crate::{Cancelled, Options};

pub(crate) const STACK_SIZE: usize = 256 << 20;
/// A helper starts knowing nothing, so it is worth its while only if the question is not answered from memory.
const HEAD_START: Duration = Duration::from_millis(40);
/// Each lowers the signatures that it needs again, so more would add memory and little speed.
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

/// A helper's turn to work, between two evictions.
struct Round {
    fork: Fork,
    /// It is disconnected when the session's own thread stops taking parts.
    is_over: Receiver<()>,
    ended: Sender<Result<(), Cancelled>>,
}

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
            while !cx.source.is_due_for_eviction() {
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

    /// The project stays as it is throughout, so what a helper has lowered holds in the next round too.
    fn work_in_rounds(
        &mut self,
        threads: usize,
        work: Work<'_>,
        is_finished: impl Fn() -> bool,
    ) -> Result<(), Cancelled> {
        thread::scope(|scope| {
            let helper = |_| {
                let ((sender, rounds), options, folder) = (mpsc::channel(), self.options.clone(), self.folder.clone());
                let help = move || help(&rounds, &options, &folder, work);
                thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, help).ok().map(|_| sender)
            };
            let helpers: Vec<Sender<Round>> = (1..threads).filter_map(helper).collect();
            while !is_finished() {
                self.project.evict_if_due();
                let (ended, endings) = mpsc::channel();
                let own = self.query(|cx| {
                    let invite = |helper: &Sender<Round>| {
                        let (is_working, is_over) = mpsc::channel();
                        _ = helper.send(Round { fork: cx.source.fork(), is_over, ended: ended.clone() });
                        is_working
                    };
                    let _are_working = Vec::from_iter(helpers.iter().map(invite));
                    work(cx);
                });
                drop(ended);
                endings.iter().fold(own, Result::and)?;
            }
            Ok(())
        })
    }
}

fn help(rounds: &Receiver<Round>, options: &Options, folder: &Path, work: Work<'_>) {
    let mut known = None;
    for Round { fork, is_over, ended } in rounds {
        if known.is_none() && is_over.recv_timeout(HEAD_START) != Err(RecvTimeoutError::Timeout) {
            continue;
        }
        tracing::debug!("a helper joins a round");
        let (project, empty) = fork.open();
        let (tables, memory) = known.take().unwrap_or((empty, Memory::default()));
        let session = Session { tables, memory, ..Session::new(project, options.clone(), folder) };
        _ = ended.send(session.query(work));
        known = Some((session.tables, session.memory));
    }
}
