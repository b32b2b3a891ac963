//! Where the protocol thread leaves work for a project's worker, and decides what is interrupted for it.
//!
//! Changes come before questions, and questions before chores. Anything interrupted is taken up again later.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use opaque_insight::{Cancel, Cancelled};
use tower_lsp::lsp_types::Url;

use super::analysis::Analysis;
use super::document::Document;
use super::settings::Settings;

/// Work is interrupted by work that is more urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// What the worker does unasked: diagnostics, saving answers.
    Chore,
    /// What the editor asks by itself: lenses, hints, code actions.
    Decoration,
    /// What a person is waiting for.
    Awaited,
    /// Taking in changes, loading included.
    Change,
    /// A change that makes the load in progress useless.
    Restart,
}

/// What has changed since the worker last looked.
#[derive(Default)]
pub struct Changes {
    /// `None` for one that was closed.
    pub documents: HashMap<Url, Option<Document>>,
    pub files: BTreeSet<PathBuf>,
    pub settings: Option<Arc<Settings>>,
    pub reload: bool,
    pub stop: bool,
}

pub struct Question {
    pub id: u64,
    pub urgency: Urgency,
    pub answer: Answer,
}

/// Answers and replies, unless it is interrupted. It gets no analysis if the project could not be opened.
pub type Answer = Box<dyn FnMut(Option<&mut Analysis>) -> Result<(), Cancelled> + Send>;

pub enum Work {
    Changes(Changes),
    Question(Question),
    Chore,
}

#[derive(Default)]
pub struct Mailbox {
    /// Turned on and off only under the lock, so it never hits the work after the one it was meant for.
    cancel: Cancel,
    contents: Mutex<Contents>,
    arrival: Condvar,
}

#[derive(Default)]
struct Contents {
    changes: Option<Changes>,
    questions: VecDeque<Question>,
    last_id: u64,
    running: Option<Urgency>,
    /// The question being answered, while its asker still waits.
    answering: Option<u64>,
    pauses: usize,
}

impl Mailbox {
    pub fn cancel_switch(&self) -> Cancel {
        self.cancel.clone()
    }

    pub fn change(&self, urgency: Urgency, record: impl FnOnce(&mut Changes)) {
        let mut contents = self.contents();
        record(contents.changes.get_or_insert_default());
        self.announce(&contents, urgency);
    }

    pub fn pause(&self) {
        self.contents().pauses += 1;
    }

    pub fn resume(&self) {
        self.contents().pauses -= 1;
        self.arrival.notify_one();
    }

    /// Returns the question's id.
    pub fn ask(&self, urgency: Urgency, answer: Answer) -> u64 {
        let mut contents = self.contents();
        contents.last_id += 1;
        let id = contents.last_id;
        contents.questions.push_back(Question { id, urgency, answer });
        self.announce(&contents, urgency);
        id
    }

    /// Drops a question that nobody waits for any more.
    pub fn withdraw(&self, id: u64) {
        let mut contents = self.contents();
        contents.questions.retain(|question| question.id != id);
        if contents.answering.take_if(|answering| *answering == id).is_some() {
            self.cancel.cancel();
        }
    }

    /// Returns an interrupted question to the head of the queue.
    pub fn put_back(&self, question: Question) {
        let mut contents = self.contents();
        if contents.answering == Some(question.id) {
            contents.questions.push_front(question);
        }
    }

    /// Waits for the most urgent work. With a `chore_after`, that much quiet makes it time for a chore.
    pub fn next(&self, chore_after: Option<Duration>) -> Work {
        let mut contents = self.contents();
        (contents.running, contents.answering) = (None, None);
        let is_empty = |contents: &mut Contents| contents.changes.is_none() && contents.questions.is_empty();
        let contents = match chore_after {
            Some(quiet) => {
                self.arrival.wait_timeout_while(contents, quiet, is_empty).unwrap_or_else(PoisonError::into_inner).0
            }
            None => self.arrival.wait_while(contents, is_empty).unwrap_or_else(PoisonError::into_inner),
        };
        let is_paused =
            |contents: &mut Contents| contents.pauses > 0 && contents.changes.as_ref().is_none_or(|it| !it.stop);
        let mut contents = self.arrival.wait_while(contents, is_paused).unwrap_or_else(PoisonError::into_inner);
        self.cancel.reset();
        if let Some(changes) = contents.changes.take() {
            contents.running = Some(Urgency::Change);
            return Work::Changes(changes);
        }
        let most_urgent = contents.questions.iter().position(|question| question.urgency == Urgency::Awaited);
        let question = contents.questions.remove(most_urgent.unwrap_or(0));
        contents.running = Some(question.as_ref().map_or(Urgency::Chore, |question| question.urgency));
        contents.answering = question.as_ref().map(|question| question.id);
        question.map_or(Work::Chore, Work::Question)
    }

    /// For work that is made of steps too short to notice a cancellation themselves.
    pub fn yield_if_interrupted(&self) -> Result<(), Cancelled> {
        if self.cancel.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    fn announce(&self, contents: &Contents, urgency: Urgency) {
        if contents.running.is_some_and(|running| running < urgency) {
            self.cancel.cancel();
        }
        self.arrival.notify_one();
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(mailbox: &Mailbox, urgency: Urgency) -> u64 {
        mailbox.ask(urgency, Box::new(|_| Ok(())))
    }

    fn next_question(mailbox: &Mailbox) -> Option<Question> {
        match mailbox.next(Some(Duration::ZERO)) {
            Work::Question(question) => Some(question),
            Work::Changes(_) | Work::Chore => None,
        }
    }

    #[test]
    fn a_hover_interrupts_lenses_which_are_then_taken_up_again() {
        let mailbox = Mailbox::default();
        let lenses = ask(&mailbox, Urgency::Decoration);
        let interrupted = next_question(&mailbox).unwrap();
        let hover = ask(&mailbox, Urgency::Awaited);
        assert!(mailbox.cancel.is_cancelled());
        mailbox.put_back(interrupted);
        assert_eq!(next_question(&mailbox).unwrap().id, hover);
        assert!(!mailbox.cancel.is_cancelled());
        assert_eq!(next_question(&mailbox).unwrap().id, lenses);
    }

    #[test]
    fn a_withdrawn_question_is_interrupted_for_good() {
        let mailbox = Mailbox::default();
        let id = ask(&mailbox, Urgency::Awaited);
        let running = next_question(&mailbox).unwrap();
        mailbox.withdraw(id);
        assert!(mailbox.cancel.is_cancelled());
        mailbox.put_back(running);
        assert!(next_question(&mailbox).is_none());
    }

    #[test]
    fn only_a_restart_interrupts_loading() {
        let mailbox = Mailbox::default();
        mailbox.change(Urgency::Change, |_| ());
        assert!(matches!(mailbox.next(None), Work::Changes(_)));
        ask(&mailbox, Urgency::Awaited);
        mailbox.change(Urgency::Change, |_| ());
        assert!(!mailbox.cancel.is_cancelled());
        mailbox.change(Urgency::Restart, |changes| changes.reload = true);
        assert!(mailbox.cancel.is_cancelled());
    }
}
