//! What a cached answer read of the program, among all that an edit can change.
//!
//! Goals are no queries, since an answer in a cycle depends on the stack. So whoever takes an answer from the cache
//! reads its facts again. That shows whether the answer still holds, and makes the taker depend on what it rests on.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{
    Adt, Args, Context, DefId, Generics, Head, HiddenTypes, ImplHeader, ImplScope, Interner, Item, Lang, Member,
    Opaque, Predicate, Program, Signature, Site, TraitFlags, Ty, Variance, identified_by_address,
};

/// More are kept as one [`FactGroup`]. Reading them all at each use would take quadratic time.
const MOST_FACTS: usize = 64;

/// A question to the program, and the hash of its answer.
#[derive(Clone, Copy)]
struct Fact(&'static (Question, u64));

/// Facts that count as one, which is read once after each edit.
#[derive(Clone, Copy)]
pub struct FactGroup(&'static Vec<Fact>);
identified_by_address!(Fact, FactGroup);

/// In the order they were read, so that none names an item that an earlier one would show to be gone.
#[derive(Clone, Default)]
pub(crate) struct Facts(Option<Arc<[Fact]>>);

/// The program, taking note of what is read.
pub(crate) struct Reader<'p> {
    program: &'p dyn Program,
    hidden: &'p dyn HiddenTypes,
    read: RefCell<Vec<Fact>>,
}

macro_rules! questions_about_an_item {
    ($($question:ident: $method:ident -> $answer:ty,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        enum Question {
            $($question(DefId),)*
            TraitImpls(ImplScope, DefId, Option<Head>),
            TypeOf(DefId),
            HeldAcrossAwait(Site),
            Holds(FactGroup),
        }

        impl Question {
            fn answer(self, program: &dyn Program, hidden: &dyn HiddenTypes) -> u64 {
                match self {
                    $(Question::$question(def) => hash(program.$method(def)),)*
                    Question::TraitImpls(scope, def, head) => hash(program.trait_impls(scope, def, head)),
                    Question::TypeOf(opaque) => hash(hidden.type_of(opaque)),
                    Question::HeldAcrossAwait(coroutine) => hash(hidden.held_across_await(coroutine)),
                    Question::Holds(group) => hash(hidden.holds(group)),
                }
            }
        }

        impl Program for Reader<'_> {
            $(fn $method(&self, def: DefId) -> $answer {
                self.note(self.can_be_edited(def), Question::$question(def), self.program.$method(def))
            })*

            fn trait_impls(&self, scope: ImplScope, def: DefId, head: Option<Head>) -> Arc<[DefId]> {
                let impls = self.program.trait_impls(scope, def, head);
                self.note(self.impls_can_be_edited(scope, def, head), Question::TraitImpls(scope, def, head), impls)
            }

            fn lang_item(&self, item: Lang) -> Option<DefId> {
                self.program.lang_item(item)
            }

            fn can_be_edited(&self, def: DefId) -> bool {
                self.program.can_be_edited(def)
            }

            fn impls_can_be_edited(&self, scope: ImplScope, def: DefId, head: Option<Head>) -> bool {
                self.program.impls_can_be_edited(scope, def, head)
            }

            fn unwind_if_cancelled(&self) {
                self.program.unwind_if_cancelled();
            }
        }
    };
}

questions_about_an_item! {
    Item: item -> Item,
    Generics: generics -> Arc<Generics>,
    Predicates: predicates -> Arc<[Predicate]>,
    SuperPredicates: super_predicates -> Arc<[Predicate]>,
    ItemBounds: item_bounds -> Arc<[Predicate]>,
    Members: members -> Arc<[Member]>,
    TraitFlags: trait_flags -> TraitFlags,
    ImplHeader: impl_header -> ImplHeader,
    Adt: adt -> Arc<Adt>,
    Variances: variances -> Arc<[Variance]>,
    Signature: signature -> Signature,
    DeclaredType: declared_type -> Option<Ty>,
    Opaque: opaque -> Opaque,
}

impl HiddenTypes for Reader<'_> {
    fn type_of(&self, opaque: DefId) -> Ty {
        self.note(self.can_be_edited(opaque), Question::TypeOf(opaque), self.hidden.type_of(opaque))
    }

    fn held_across_await(&self, coroutine: Site) -> Args {
        let held = self.hidden.held_across_await(coroutine);
        self.note(self.can_be_edited(coroutine.owner), Question::HeldAcrossAwait(coroutine), held)
    }

    fn holds(&self, group: FactGroup) -> bool {
        self.note(true, Question::Holds(group), self.hidden.holds(group))
    }
}

impl Reader<'_> {
    fn note<T: Hash>(&self, can_be_edited: bool, question: Question, answer: T) -> T {
        if can_be_edited {
            self.read.borrow_mut().push(Fact::new(question, hash(&answer)));
        }
        answer
    }
}

impl Fact {
    fn new(question: Question, answer: u64) -> Fact {
        static FACTS: Interner<(Question, u64)> = Interner::new();
        Fact(FACTS.intern((question, answer), |known| *known == (question, answer), || (question, answer)))
    }
}

impl Facts {
    fn all(&self) -> &[Fact] {
        self.0.as_deref().unwrap_or_default()
    }

    pub(crate) fn len(&self) -> usize {
        self.all().len()
    }

    fn new<'f>(read: impl IntoIterator<Item = &'f Fact>) -> Facts {
        static GROUPS: Interner<Vec<Fact>> = Interner::new();
        let mut seen = FxHashSet::default();
        let mut facts = Vec::from_iter(read.into_iter().copied().filter(|&fact| seen.insert(fact)));
        if facts.len() > MOST_FACTS {
            let group = FactGroup(GROUPS.intern(&facts[..], |known| *known == facts, || facts.clone()));
            facts = vec![Fact::new(Question::Holds(group), hash(true))];
        }
        Facts((!facts.is_empty()).then(|| facts.into()))
    }

    pub(crate) fn followed_by(&self, later: &Facts) -> Facts {
        Facts::new(self.all().iter().chain(later.all()))
    }
}

impl<'p> Context<'p> {
    /// The result of `work`, and what it read through the context that it is given.
    pub(crate) fn reading<T>(self, work: impl FnOnce(Context<'_>) -> T) -> (T, Facts) {
        let (program, hidden) = self.unobserved();
        let reader = Reader { program, hidden, read: RefCell::default() };
        let result = work(Context { program: &reader, hidden: &reader, reader: Some(&reader), ..self });
        let facts = Facts::new(&reader.read.into_inner());
        self.rest_on(&facts);
        (result, facts)
    }

    /// Whether each is as it was. If so, they count as read.
    pub(crate) fn read_again(self, facts: &Facts) -> bool {
        let hold = self.all_hold(facts.all());
        if hold {
            self.rest_on(facts);
        }
        hold
    }

    /// What [`HiddenTypes::holds`] remembers.
    pub fn read_group(self, group: FactGroup) -> bool {
        self.all_hold(group.0)
    }

    fn all_hold(self, facts: &[Fact]) -> bool {
        let (program, hidden) = self.unobserved();
        facts.iter().all(|Fact((question, answer))| question.answer(program, hidden) == *answer)
    }

    /// Counts as read what this query has read before.
    pub(crate) fn rest_on(self, facts: &Facts) {
        self.reader.into_iter().for_each(|reader| reader.read.borrow_mut().extend(facts.all()));
    }

    fn unobserved(self) -> (&'p dyn Program, &'p dyn HiddenTypes) {
        self.reader.map_or((self.program, self.hidden), |reader| (reader.program, reader.hidden))
    }
}

fn hash(answer: impl Hash) -> u64 {
    FxBuildHasher.hash_one(answer)
}
