//! Shares the parts of a question among the cores.
//!
//! Ids and memos belong to one thread, so each helper has a session of its own, and hands back plain data. What the
//! front end has parsed and resolved is shared.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{iter, thread};

use opaque_frontend::Focus;

use super::Session;
use crate::Cancelled;
use crate::analysis::Analysis;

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
            for index in iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&it| it < parts.len()) {
                _ = sender.send((index, cx.guarded(|| question(cx, &parts[index]))));
            }
        };
        let helper_was_cancelled = self.ask(focus, |cx| {
            thread::scope(|scope| {
                let helper = |_| {
                    let (fork, options, folder) = (cx.source.fork(), cx.options.clone(), cx.folder.to_owned());
                    let ((is_working, done), take_parts) = (mpsc::channel::<()>(), &take_parts);
                    let help = move || {
                        if done.recv_timeout(HEAD_START) != Err(RecvTimeoutError::Timeout) {
                            return Ok(());
                        }
                        let (project, tables) = fork.open();
                        Session { tables, ..Session::new(project, options, &folder) }.query(take_parts)
                    };
                    Some((is_working, thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, help).ok()?))
                };
                let (are_working, helpers): (Vec<_>, Vec<_>) =
                    (1..threads().min(parts.len())).filter_map(helper).unzip();
                take_parts(cx);
                drop(are_working);
                helpers.into_iter().any(|helper| matches!(helper.join(), Ok(Err(Cancelled))))
            })
        });
        let mut answers = Vec::from_iter(parts.iter().map(|_| None));
        answered.try_iter().for_each(|(index, answer)| answers[index] = answer);
        Answers { parts: answers, ending: if helper_was_cancelled == Ok(false) { Ok(()) } else { Err(Cancelled) } }
    }
}
