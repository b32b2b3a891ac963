//! Symbolic values. Two are equal if they were made by the same event, or computed alike from equal ones.

use rustc_hash::FxHashMap;

use crate::library::Destructor;

pub(super) type Symbol = u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Atom(Atom),
    /// Also the captures of a closure. Its parts are moved one by one.
    Tuple(Vec<Value>),
    /// Moved away, or dropped.
    Gone,
}

/// A reference is the value that it points to, with nothing to drop. So a pin or a box changes no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Atom {
    pub identity: Symbol,
    /// It changes with each write and mutable borrow. Nothing else reads the value while such a borrow lasts.
    pub state: Symbol,
    pub destructor: Destructor,
    /// The edited body has given it up already.
    pub is_released: bool,
}

#[derive(Default)]
pub(super) struct Symbols {
    terms: FxHashMap<(String, Vec<Symbol>), Symbol>,
    count: Symbol,
}

impl Symbols {
    pub fn fresh(&mut self, destructor: Destructor) -> Atom {
        self.count += 1;
        Atom { identity: self.count, state: self.count, destructor, is_released: false }
    }

    pub fn computed(&mut self, key: &str, operands: &[Value], destructor: Destructor) -> Value {
        let symbol = self.term(key, operands.iter().flat_map(Value::atoms).map(|atom| atom.state).collect());
        Value::Atom(Atom { identity: symbol, state: symbol, destructor, is_released: false })
    }

    pub fn part(&mut self, whole: Atom, key: &str, destructor: Destructor) -> Value {
        let [identity, state] = [whole.identity, whole.state].map(|symbol| self.term(key, vec![symbol]));
        Value::Atom(Atom { identity, state, destructor, is_released: false })
    }

    pub fn change(&mut self, value: &mut Value) {
        value.update(&mut |atom| atom.state = self.term("changed", vec![atom.state]));
    }

    fn term(&mut self, key: &str, operands: Vec<Symbol>) -> Symbol {
        *self.terms.entry((key.to_owned(), operands)).or_insert_with(|| {
            self.count += 1;
            self.count
        })
    }
}

impl Value {
    pub fn atoms(&self) -> Vec<Atom> {
        match self {
            Value::Atom(atom) => vec![*atom],
            Value::Tuple(parts) => parts.iter().flat_map(Value::atoms).collect(),
            Value::Gone => Vec::new(),
        }
    }

    /// Those whose drop matters, in the order that they are dropped.
    pub fn owned(&self) -> Vec<Atom> {
        self.atoms().into_iter().filter(|atom| atom.destructor > Destructor::Trivial).collect()
    }

    pub fn owns(&self, identity: Symbol) -> bool {
        self.owned().iter().any(|atom| atom.identity == identity)
    }

    pub fn update(&mut self, change: &mut impl FnMut(&mut Atom)) {
        match self {
            Value::Atom(atom) => change(atom),
            Value::Tuple(parts) => parts.iter_mut().for_each(|part| part.update(change)),
            Value::Gone => {}
        }
    }

    pub fn borrowed(mut self) -> Value {
        self.update(&mut |atom| (atom.destructor, atom.is_released) = (Destructor::Trivial, false));
        self
    }

    /// Whether the two are the same values, and the same of them are owned.
    pub fn is_like(&self, other: &Value) -> bool {
        let seen = |value: &Value| {
            Vec::from_iter(value.atoms().iter().map(|it| (it.state, it.destructor > Destructor::Trivial)))
        };
        seen(self) == seen(other)
    }
}

/// Describes values up to the names of their symbols, so that two paths which lead to like states can be merged.
#[derive(Default)]
pub(super) struct Fingerprint {
    pub words: Vec<u32>,
    identities: FxHashMap<Symbol, u32>,
    states: FxHashMap<Symbol, u32>,
}

impl Fingerprint {
    pub fn add(&mut self, value: &Value) {
        let renamed = |names: &mut FxHashMap<Symbol, u32>, symbol| {
            let next = names.len() as u32;
            *names.entry(symbol).or_insert(next)
        };
        match value {
            Value::Gone => self.words.push(0),
            Value::Tuple(parts) => {
                self.words.extend([1, parts.len() as u32]);
                parts.iter().for_each(|part| self.add(part));
            }
            Value::Atom(atom) => {
                // Only a drop looks at an identity.
                let is_owned = atom.destructor > Destructor::Trivial;
                let identity = if is_owned { renamed(&mut self.identities, atom.identity) } else { 0 };
                let state = renamed(&mut self.states, atom.state);
                self.words.extend([2 + atom.destructor as u32, atom.is_released.into(), identity, state]);
            }
        }
    }
}
