//! What is known of libraries: which types are locks, guards and channels, and what their functions do to futures.

use opaque_solver::{DefId, ItemKind, Symbol};

use crate::SourceProgram;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeRole {
    /// Each method of it that gives a guard, at once or through a future, takes it. One named `try_..` does not wait.
    Lock,
    Guard(Blocks, Mode),
    Sender,
    Receiver,
    /// It leads to a value that others may have too.
    SharedPointer,
    /// It owns its argument, and stands for it.
    Box,
    /// It has a value in one variant, of the type that one argument gives, and none of interest in the others.
    Optional {
        variant: usize,
        argument: usize,
    },
    /// It owns any number of each of its arguments.
    Collection,
    /// It runs many futures while it is polled.
    FutureSet,
    /// The handle of a task, whose output is its argument.
    Task,
    /// A future with a name that does nothing until it is polled.
    Lazy,
}

/// What happens to whoever needs the lock while its guard is alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blocks {
    Thread,
    /// It panics.
    Borrow,
    /// It waits as a future.
    Task,
    /// The project has listed the type as one that no await may hold.
    Listed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Exclusive,
    Shared,
    /// It excludes others only if the semaphore has no more permits.
    Permit,
    /// A sender keeps its channel open, and to drain a channel waits until it is closed.
    Channel,
}

/// Each speaks of a function's first argument, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    /// The result is the argument, in another wrapping.
    Same,
    /// It gives the content of an `Option` or `Result`, or panics.
    Unwrap,
    Drop,
    Clone,
    /// It moves the value out, and leaves the second argument or nothing.
    Replace,
    /// The code after it may know that the value is empty or closed, or has more permits.
    Inspect,
    /// The same, and it gives whether the value is of this variant.
    Is(usize),
    NewEmpty,
    NewChannel,
    NewSemaphore,
    Push,
    /// The same, of a task that runs the second argument.
    PushTask,
    /// It gives one of the items at once.
    Item,
    /// Its items are what the second argument gives.
    Map,
    /// It runs as many of the items at once as the second argument says.
    Buffer,
    Next,
    /// It takes all the items.
    Collect,
    /// The same, and for each it awaits what the second argument gives.
    ForEach,
    /// It is ready when all its arguments are.
    Join,
    /// It is ready only after this argument.
    After,
    /// How `join!` marks the futures that it polls.
    Joined,
    /// It polls what a closure captures, as `select!` and `join!` do.
    PollFn,
    /// It polls this argument for a while, and gives its output in the first variant.
    PollFor(usize),
    /// It polls two, and gives the output of one with the other.
    Select,
    /// Its last argument runs as a task.
    Spawn,
    /// It waits for its last argument, and blocks the thread meanwhile.
    BlockOn,
}

/// Any crate of the standard library.
const STD: &str = "std";

/// A crate; a module on the path to the definition, or for a function also its type or trait, or else nothing; and names.
type Row<T> = (&'static str, &'static str, &'static str, T);

const THREAD_EXCLUSIVE: TypeRole = TypeRole::Guard(Blocks::Thread, Mode::Exclusive);
const THREAD_SHARED: TypeRole = TypeRole::Guard(Blocks::Thread, Mode::Shared);
const TASK_EXCLUSIVE: TypeRole = TypeRole::Guard(Blocks::Task, Mode::Exclusive);
const TASK_SHARED: TypeRole = TypeRole::Guard(Blocks::Task, Mode::Shared);
const PERMIT: TypeRole = TypeRole::Guard(Blocks::Task, Mode::Permit);

#[rustfmt::skip]
const TYPES: &[Row<TypeRole>] = &[
    (STD, "sync", "Mutex RwLock", TypeRole::Lock),
    (STD, "sync", "MutexGuard MappedMutexGuard RwLockWriteGuard MappedRwLockWriteGuard", THREAD_EXCLUSIVE),
    (STD, "sync", "RwLockReadGuard MappedRwLockReadGuard", THREAD_SHARED),
    (STD, "cell", "RefMut", TypeRole::Guard(Blocks::Borrow, Mode::Exclusive)),
    (STD, "cell", "Ref", TypeRole::Guard(Blocks::Borrow, Mode::Shared)),
    ("lock_api", "", "Mutex RwLock", TypeRole::Lock),
    ("lock_api", "", "MutexGuard MappedMutexGuard ArcMutexGuard", THREAD_EXCLUSIVE),
    ("lock_api", "", "RwLockWriteGuard MappedRwLockWriteGuard ArcRwLockWriteGuard", THREAD_EXCLUSIVE),
    ("lock_api", "", "RwLockReadGuard MappedRwLockReadGuard ArcRwLockReadGuard", THREAD_SHARED),
    ("lock_api", "", "RwLockUpgradableReadGuard ArcRwLockUpgradableReadGuard", THREAD_SHARED),
    ("dashmap", "", "RefMut MappedRefMut RefMutMulti IterMut Entry OccupiedEntry VacantEntry", THREAD_EXCLUSIVE),
    ("dashmap", "", "Ref MappedRef RefMulti Iter", THREAD_SHARED),
    ("tokio", "sync", "Mutex RwLock Semaphore", TypeRole::Lock),
    ("tokio", "sync", "MutexGuard OwnedMutexGuard MappedMutexGuard OwnedMappedMutexGuard", TASK_EXCLUSIVE),
    ("tokio", "sync", "RwLockWriteGuard OwnedRwLockWriteGuard RwLockMappedWriteGuard", TASK_EXCLUSIVE),
    ("tokio", "sync", "RwLockReadGuard OwnedRwLockReadGuard", TASK_SHARED),
    ("tokio", "sync", "SemaphorePermit OwnedSemaphorePermit", PERMIT),
    ("futures_util", "lock", "Mutex", TypeRole::Lock),
    ("futures_util", "lock", "MutexGuard OwnedMutexGuard MappedMutexGuard", TASK_EXCLUSIVE),
    ("async_lock", "", "Mutex RwLock Semaphore", TypeRole::Lock),
    ("async_lock", "", "MutexGuard MutexGuardArc RwLockWriteGuard RwLockWriteGuardArc", TASK_EXCLUSIVE),
    ("async_lock", "", "RwLockReadGuard RwLockReadGuardArc RwLockUpgradableReadGuard RwLockUpgradableReadGuardArc", TASK_SHARED),
    ("async_lock", "", "SemaphoreGuard SemaphoreGuardArc", PERMIT),

    ("tokio", "mpsc", "Sender UnboundedSender", TypeRole::Sender),
    ("tokio", "mpsc", "Receiver UnboundedReceiver", TypeRole::Receiver),
    ("tokio_stream", "", "ReceiverStream UnboundedReceiverStream", TypeRole::Receiver),
    ("futures_channel", "mpsc", "Sender UnboundedSender", TypeRole::Sender),
    ("futures_channel", "mpsc", "Receiver UnboundedReceiver", TypeRole::Receiver),
    ("async_channel", "", "Sender", TypeRole::Sender),
    ("async_channel", "", "Receiver", TypeRole::Receiver),

    (STD, "", "Arc Rc LazyLock LazyCell", TypeRole::SharedPointer),
    ("once_cell", "", "Lazy", TypeRole::SharedPointer),
    (STD, "", "Box Pin", TypeRole::Box),
    (STD, "", "Option", TypeRole::Optional { variant: 1, argument: 0 }),
    (STD, "", "Result Poll", TypeRole::Optional { variant: 0, argument: 0 }),
    (STD, "", "ControlFlow", TypeRole::Optional { variant: 0, argument: 1 }),
    (STD, "", "Vec VecDeque HashMap BTreeMap IntoIter ManuallyDrop", TypeRole::Collection),
    ("futures_util", "", "FuturesUnordered FuturesOrdered", TypeRole::FutureSet),
    ("tokio", "", "JoinSet", TypeRole::FutureSet),
    (STD, "thread", "JoinHandle", TypeRole::Task),
    ("tokio", "", "JoinHandle", TypeRole::Task),
    ("async_task", "", "Task", TypeRole::Task),
    ("tokio", "time", "Sleep Timeout", TypeRole::Lazy),
    ("tokio", "io", "WriteAll Write Flush Shutdown ReadExact", TypeRole::Lazy),
    ("futures_util", "sink", "Send SendAll Feed Flush Close", TypeRole::Lazy),
    ("futures_util", "io", "WriteAll Flush Close ReadExact", TypeRole::Lazy),
    ("futures_util", "lock", "MutexLockFuture", TypeRole::Lazy),
    ("async_channel", "", "Send", TypeRole::Lazy),
];

#[rustfmt::skip]
const FUNCTIONS: &[Row<Operation>] = &[
    (STD, "Arc", "new", Operation::Same),
    (STD, "Rc", "new", Operation::Same),
    (STD, "Box", "new pin into_pin leak", Operation::Same),
    (STD, "Pin", "new new_unchecked as_mut get_mut", Operation::Same),
    (STD, "Option", "as_ref as_mut as_deref as_deref_mut ok_or ok_or_else", Operation::Same),
    (STD, "Result", "unwrap_or_else ok map_err as_ref as_mut", Operation::Same),
    (STD, "Option", "unwrap expect", Operation::Unwrap),
    (STD, "Result", "unwrap expect", Operation::Unwrap),
    (STD, "Try", "branch", Operation::Same),
    (STD, "IntoFuture", "into_future", Operation::Same),
    (STD, "Iterator", "collect", Operation::Same),
    (STD, "FromIterator", "from_iter", Operation::Same),
    (STD, "IntoIterator", "into_iter", Operation::Same),
    (STD, "mem", "drop forget", Operation::Drop),
    (STD, "Clone", "clone", Operation::Clone),
    (STD, "mem", "take replace", Operation::Replace),
    (STD, "Option", "take replace", Operation::Replace),
    (STD, "", "is_none is_ok is_ready", Operation::Is(0)),
    (STD, "", "is_some is_err is_pending", Operation::Is(1)),
    (STD, "Vec", "is_empty", Operation::Inspect),
    (STD, "Vec", "new with_capacity", Operation::NewEmpty),
    (STD, "VecDeque", "new with_capacity", Operation::NewEmpty),
    (STD, "HashMap", "new with_capacity", Operation::NewEmpty),
    (STD, "BTreeMap", "new", Operation::NewEmpty),
    (STD, "Vec", "push", Operation::Push),
    (STD, "VecDeque", "push_back push_front", Operation::Push),
    (STD, "Iterator", "map", Operation::Map),
    (STD, "Iterator", "next", Operation::Item),
    (STD, "", "poll_fn", Operation::PollFn),
    ("anyhow", "Context", "context with_context", Operation::Same),
    ("tracing", "Instrument", "instrument in_current_span", Operation::Same),

    ("tokio", "mpsc", "channel unbounded_channel", Operation::NewChannel),
    ("tokio", "mpsc", "recv", Operation::Next),
    ("tokio", "Semaphore", "new const_new", Operation::NewSemaphore),
    ("tokio", "Semaphore", "add_permits close", Operation::Inspect),
    ("tokio", "", "maybe_done", Operation::Joined),
    ("tokio", "", "poll_fn", Operation::PollFn),
    ("tokio", "time", "timeout timeout_at", Operation::PollFor(1)),
    ("tokio", "JoinSet", "new", Operation::NewEmpty),
    ("tokio", "JoinSet", "spawn spawn_local", Operation::PushTask),
    ("tokio", "JoinSet", "join_next", Operation::Next),
    ("tokio", "JoinSet", "join_all", Operation::Collect),
    ("tokio", "task", "spawn spawn_local", Operation::Spawn),
    ("tokio", "runtime", "block_on", Operation::BlockOn),
    ("futures_executor", "", "block_on", Operation::BlockOn),
    ("tokio_stream", "wrappers", "new", Operation::Same),
    ("tokio_stream", "StreamExt", "next", Operation::Next),
    ("tokio_stream", "StreamExt", "collect fold", Operation::Collect),
    ("async_lock", "Semaphore", "new", Operation::NewSemaphore),
    ("async_channel", "", "bounded unbounded", Operation::NewChannel),
    ("async_channel", "", "recv", Operation::Next),
    ("async_channel", "", "close", Operation::Inspect),

    ("futures_channel", "mpsc", "channel unbounded", Operation::NewChannel),
    ("futures_channel", "mpsc", "recv", Operation::Next),
    ("futures_channel", "mpsc", "close_channel", Operation::Inspect),
    ("futures_util", "FutureExt", "boxed boxed_local fuse", Operation::Same),
    ("futures_util", "FutureExt", "map then inspect catch_unwind", Operation::After),
    ("futures_util", "TryFutureExt", "map_ok map_err and_then or_else err_into", Operation::After),
    ("futures_util", "future", "join join3 join4 join5 try_join try_join3 join_all try_join_all", Operation::Join),
    ("futures_util", "future", "maybe_done", Operation::Joined),
    ("futures_util", "future", "poll_fn", Operation::PollFn),
    ("futures_util", "future", "select", Operation::Select),
    ("futures_util", "async_await", "poll", Operation::PollFor(0)),
    ("futures_util", "async_await", "assert_unpin assert_fused_future", Operation::Drop),
    ("futures_util", "StreamExt", "boxed boxed_local fuse by_ref enumerate", Operation::Same),
    ("futures_util", "stream", "iter", Operation::Same),
    ("futures_util", "StreamExt", "map", Operation::Map),
    ("futures_util", "StreamExt", "buffered buffer_unordered", Operation::Buffer),
    ("futures_util", "StreamExt", "next select_next_some", Operation::Next),
    ("futures_util", "TryStreamExt", "try_next", Operation::Next),
    ("futures_util", "StreamExt", "collect count fold", Operation::Collect),
    ("futures_util", "TryStreamExt", "try_collect", Operation::Collect),
    ("futures_util", "StreamExt", "for_each", Operation::ForEach),
    ("futures_util", "TryStreamExt", "try_for_each", Operation::ForEach),
    ("futures_util", "FuturesUnordered", "new", Operation::NewEmpty),
    ("futures_util", "FuturesOrdered", "new", Operation::NewEmpty),
    ("futures_util", "FuturesUnordered", "push", Operation::Push),
    ("futures_util", "FuturesOrdered", "push_back push_front", Operation::Push),
];

pub(super) fn role_of(program: &dyn SourceProgram, adt: DefId) -> Option<TypeRole> {
    find(program, TYPES, adt)
}

pub(super) fn operation_of(program: &dyn SourceProgram, function: DefId) -> Option<Operation> {
    find(program, FUNCTIONS, function)
}

fn find<T: Copy>(program: &dyn SourceProgram, table: &[Row<T>], def: DefId) -> Option<T> {
    let item = program.item(def);
    let krate = program.library_name(item.krate);
    let container = || {
        let parent = item.parent?;
        let is_impl = program.item(parent).kind == ItemKind::Impl;
        Some(program.item(if is_impl { program.impl_header(parent).args[0].def()? } else { parent }).name)
    };
    let is_within = |name: &str| {
        let mut around = container().into_iter().chain(program.modules_around(def));
        name.is_empty() || around.any(|it: Symbol| it.as_str() == name)
    };
    let mut rows =
        table.iter().filter(|row| row.0 == krate.as_str() && row.2.split(' ').any(|it| it == item.name.as_str()));
    rows.find(|row| is_within(row.1)).map(|row| row.3)
}
