//! A fix that is yet to be tried.

use opaque_insight::Edit;

use crate::proof::{Doubt, Intent};

#[derive(Clone)]
pub(crate) struct Candidate {
    pub title: String,
    pub edits: Vec<Edit>,
    /// What the title says that it changes.
    pub intent: Intent,
    /// Set if it picks a type or a cost that the code does not determine. No proof makes up for that.
    pub guess: Option<Doubt>,
    /// It is tried only while no earlier alternative has passed, even as a guess.
    pub is_last_resort: bool,
}

/// Spellings of one fix, best first. The first that is proved is offered, or else the first that passes as a guess.
pub(crate) type Alternatives = Vec<Candidate>;

impl Candidate {
    pub fn with_intent(self, intent: Intent) -> Candidate {
        Candidate { intent, ..self }
    }

    pub fn guessed_if(self, is_guess: bool, why: impl Into<Doubt>) -> Candidate {
        let is_last_resort = self.is_last_resort || is_guess;
        Candidate { guess: self.guess.or(is_guess.then(|| why.into())), is_last_resort, ..self }
    }
}

/// Each candidate as a fix of its own.
pub(crate) fn each(candidates: impl IntoIterator<Item = Candidate>) -> Vec<Alternatives> {
    candidates.into_iter().map(|candidate| vec![candidate]).collect()
}
