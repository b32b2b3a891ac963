//! What is known of a value: which lock it leads to, which parts of it are there, and what it does if it is awaited.
//!
//! A pointer stands for what it points to, a guard for its lock, both ends of a channel for the channel, and an `Option`
//! for its content. The type of a place tells which of these a value is.

use std::hash::BuildHasher;
use std::sync::Arc;

use opaque_solver::{DefId, Site};
use rustc_hash::FxBuildHasher;

use super::Mode;
use crate::mir::{Local, Point, Projection};

/// A larger value is unknown, so that work on one takes constant time.
const MAX_SIZE: usize = 256;
const MAX_STEPS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Value {
    /// Moved away, empty, or a constant such as `true` or `None`.
    Nothing,
    #[default]
    Unknown,
    Object(Arc<Object>),
    /// What it pointed to when it was made, and where a write through it goes.
    Ref(Arc<Value>, Option<Arc<Location>>),
    /// Some parts, and the value that has the others.
    Parts(Arc<[(Projection, Value)]>, Arc<Value>),
    /// It is there on some paths only.
    Maybe(Arc<Value>),
    /// What is optional in it may have been taken out.
    Disturbed(Arc<Value>),
    Work(Arc<Work>),
    /// The output of a race. With each variant, the futures that are finished if it is of that one.
    Raced(Arc<[(usize, Vec<Point>)]>, Arc<Value>),
}

pub(super) type Location = (Local, Vec<Projection>);

/// Some value of its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Object {
    /// Two with the same path are the same.
    pub path: Option<Path>,
    pub made_at: Option<Site>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Path {
    pub root: Root,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Input(usize),
    Static(DefId),
    /// By the latest run of a statement. `within` tells apart those that one call makes.
    Made {
        by: Point,
        within: u64,
        /// Of a semaphore, if the code tells.
        permits: Option<u64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Part(Projection),
    /// From a lock to what it guards.
    Guarded,
    /// From a closure to its result, which is another at each call.
    Called,
}

/// A future, a closure or a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Work {
    pub id: Point,
    pub made_at: Site,
    pub kind: WorkKind,
    pub args: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum WorkKind {
    /// Runs a graph of the MIR, on these inputs.
    Run(Site),
    /// Runs the body of an `async fn`, on the tuple of its arguments.
    RunAsyncFn(DefId),
    /// With its captures. A call of it runs its graph.
    Closure(Site),
    /// Calls its first argument with the others.
    Call,
    Acquire(Mode),
    Receive,
    /// Receives until the channel is closed.
    Drain,
    All,
    Joined,
    /// The output has a variant for each, in their order.
    Race,
    /// As `Race`, with the other future beside the output of each.
    Select,
    Task,
    /// Runs the elements of its argument while it is polled, so many at once if the code tells.
    Buffered(Option<u64>),
    Next,
    /// Leaves its first argument unpolled while the second runs.
    ForEach,
}

impl Value {
    pub fn at(root: Root, made_at: Option<Site>) -> Value {
        Value::object(Some(Path { root, steps: Vec::new() }), made_at)
    }

    pub fn object(path: Option<Path>, made_at: Option<Site>) -> Value {
        Value::Object(Arc::new(Object { path: path.filter(|it| it.steps.len() <= MAX_STEPS), made_at }))
    }

    pub fn tuple(fields: impl IntoIterator<Item = Value>) -> Value {
        Value::Parts((0..).map(Projection::Field).zip(fields).collect(), Value::Nothing.into())
    }

    /// Through pointers, and whether or not it is there.
    pub fn core(&self) -> &Value {
        match self {
            Value::Ref(inner, _) | Value::Maybe(inner) | Value::Disturbed(inner) | Value::Raced(_, inner) => {
                inner.core()
            }
            _ => self,
        }
    }

    pub fn as_object(&self) -> Option<&Object> {
        match self.core() {
            Value::Object(object) => Some(object),
            Value::Parts(_, rest) => rest.as_object(),
            _ => None,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.as_object()?.path.as_ref()
    }

    pub fn as_work(&self) -> Option<&Work> {
        if let Value::Work(work) = self.core() { Some(work) } else { None }
    }

    pub fn step(&self, step: Step) -> Value {
        match (self, step) {
            (Value::Ref(inner, _) | Value::Raced(_, inner), _) => inner.step(step),
            (Value::Maybe(inner), _) => inner.step(step).maybe(),
            (Value::Disturbed(inner), _) => inner.step(step).disturbed(),
            (Value::Parts(parts, rest), _) => {
                parts.iter().find(|it| Step::Part(it.0) == step).map_or_else(|| rest.step(step), |it| it.1.clone())
            }
            // Which element is meant is not known.
            (Value::Object(object), Step::Part(Projection::Index | Projection::Subslice)) => {
                Value::object(None, object.made_at)
            }
            (Value::Object(object), _) => {
                let longer =
                    object.path.as_ref().map(|it| Path { root: it.root, steps: [&it.steps[..], &[step]].concat() });
                Value::object(longer, object.made_at)
            }
            (Value::Nothing, _) => Value::Nothing,
            _ => Value::Unknown,
        }
    }

    pub fn part(&self, part: Projection) -> Value {
        self.step(Step::Part(part))
    }

    pub fn with_part(&self, part: Projection, new: Value) -> Value {
        let (mut parts, rest) = self.split();
        parts.retain(|it| it.0 != part);
        parts.push((part, new));
        parts.sort_by_key(|it| it.0);
        Value::Parts(parts.into(), rest.into())
    }

    /// Its parts, and a value without any that has the others.
    fn split(&self) -> (Vec<(Projection, Value)>, Value) {
        let each = |inner: &Value, wrap: fn(Value) -> Value| {
            let (parts, rest) = inner.split();
            (parts.into_iter().map(|it| (it.0, wrap(it.1))).collect(), wrap(rest))
        };
        match self {
            Value::Parts(parts, rest) => (parts.to_vec(), Value::clone(rest)),
            Value::Maybe(inner) => each(inner, Value::maybe),
            Value::Disturbed(inner) => each(inner, Value::disturbed),
            _ => (Vec::new(), self.clone()),
        }
    }

    /// The output of a race as a value of another type. `variant` gives the variant that each of its own becomes.
    pub fn with_variants(self, variant: impl Fn(usize) -> usize) -> Value {
        let Value::Raced(arms, inner) = self else { return self };
        Value::Raced(arms.iter().map(|it| (variant(it.0), it.1.clone())).collect(), inner)
    }

    /// Those that were put in a collection, or that an iterator gives.
    pub fn elements(&self) -> impl Iterator<Item = &Value> {
        let parts = if let Value::Parts(parts, _) = self.core() { &parts[..] } else { &[] };
        parts.iter().filter(|it| matches!(it.0, Projection::Element(_))).map(|it| &it.1)
    }

    pub fn maybe(self) -> Value {
        if matches!(self, Value::Nothing | Value::Unknown | Value::Maybe(_)) { self } else { Value::Maybe(self.into()) }
    }

    pub fn disturbed(self) -> Value {
        match self {
            Value::Nothing => Value::Unknown,
            Value::Maybe(inner) => Value::clone(&inner).disturbed().maybe(),
            Value::Object(_) | Value::Parts(..) => Value::Disturbed(self.into()),
            _ => self,
        }
    }

    /// What is known of a value that is this on some paths and `other` on the rest.
    pub fn join(&self, other: &Value) -> Value {
        match (self, other) {
            _ if self == other => self.clone(),
            (Value::Nothing, value) | (value, Value::Nothing) => value.clone().maybe(),
            (Value::Maybe(inner), value) | (value, Value::Maybe(inner)) => inner.join(value).maybe(),
            (Value::Disturbed(inner), value) | (value, Value::Disturbed(inner)) => inner.join(value).disturbed(),
            (Value::Raced(_, inner), value) | (value, Value::Raced(_, inner)) => inner.join(value),
            (Value::Ref(one, to), Value::Ref(other, also_to)) => {
                Value::Ref(one.join(other).into(), to.clone().filter(|_| to == also_to))
            }
            (Value::Object(one), Value::Object(other)) => {
                Value::object(one.path.clone().filter(|_| one.path == other.path), one.made_at.min(other.made_at))
            }
            (Value::Work(one), Value::Work(other)) if (one.id, one.kind) == (other.id, other.kind) => {
                let args = one.args.iter().zip(&other.args).map(|(one, other)| one.join(other)).collect();
                Value::Work(Work { args, ..**one }.into())
            }
            (Value::Parts(..), _) | (_, Value::Parts(..)) => {
                let ((parts, rest), (other_parts, other_rest)) = (self.split(), other.split());
                let add = |joined: Value, key| joined.with_part(key, self.part(key).join(&other.part(key)));
                parts.iter().chain(&other_parts).map(|it| it.0).fold(rest.join(&other_rest), add)
            }
            _ => Value::Unknown,
        }
    }

    /// Calls `f` with this and all that is in it, and whether each is behind a reference. `f` says whether to go inside.
    pub fn visit<'v>(&'v self, is_borrowed: bool, f: &mut impl FnMut(&'v Value, bool) -> bool) {
        if !f(self, is_borrowed) {
            return;
        }
        match self {
            Value::Ref(inner, _) => inner.visit(true, f),
            Value::Maybe(inner) | Value::Disturbed(inner) | Value::Raced(_, inner) => inner.visit(is_borrowed, f),
            Value::Parts(parts, rest) => {
                parts.iter().map(|it| &it.1).chain([&**rest]).for_each(|it| it.visit(is_borrowed, f))
            }
            Value::Work(work) => work.args.iter().for_each(|it| it.visit(is_borrowed, f)),
            Value::Nothing | Value::Unknown | Value::Object(_) => {}
        }
    }

    pub fn any(&self, test: impl Fn(&Value) -> bool) -> bool {
        let mut found = false;
        self.visit(false, &mut |value, _| {
            found |= test(value);
            !found
        });
        found
    }

    pub fn within_limit(self) -> Value {
        let mut size = 0;
        self.visit(false, &mut |_, _| {
            size += 1;
            size <= MAX_SIZE
        });
        if size > MAX_SIZE { Value::Unknown } else { self }
    }

    /// With each object replaced. Where `work_id` is given, the value leaves its graph: it is the id of each future.
    pub fn map(&self, work_id: Option<Point>, replace: &mut impl FnMut(&Object) -> Value) -> Value {
        let mut map = |inner: &Value| inner.map(work_id, replace);
        match self {
            Value::Object(object) => replace(object),
            Value::Ref(inner, to) => Value::Ref(map(inner).into(), to.clone().filter(|_| work_id.is_none())),
            Value::Parts(parts, rest) => {
                Value::Parts(parts.iter().map(|it| (it.0, map(&it.1))).collect(), map(rest).into())
            }
            Value::Maybe(inner) => map(inner).maybe(),
            Value::Disturbed(inner) => map(inner).disturbed(),
            Value::Raced(_, inner) if work_id.is_some() => map(inner),
            Value::Raced(arms, inner) => Value::Raced(arms.clone(), map(inner).into()),
            Value::Work(work) => {
                let args = work.args.iter().map(map).collect();
                Value::Work(Work { id: work_id.unwrap_or(work.id), args, ..**work }.into())
            }
            Value::Nothing | Value::Unknown => self.clone(),
        }
    }
}

impl Root {
    /// The same, as seen from the statement that called the graph which made it.
    pub fn seen_from(self, call: Point, salt: u64) -> Root {
        match self {
            Root::Made { by, within, permits } => {
                Root::Made { by: call, within: FxBuildHasher.hash_one((by, within, salt)) | 1, permits }
            }
            _ => self,
        }
    }
}
