//! Pairs of programs: `hangs` never ends, or panics, and its near twin `ends` finishes.
//! `//~ CODE` marks each line that must get a warning, and `//~^ CODE` the line above.

mod channels;
mod futurelocks;
mod guards;
mod relocks;
mod reported;
mod unawaited;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use futures::future::LocalBoxFuture;

type Program = fn() -> LocalBoxFuture<'static, ()>;

/// Lists the pairs of a module.
#[macro_export]
macro_rules! pairs {
    ($($pair:ident)*) => {
        pub const PAIRS: &[(&str, $crate::Program, $crate::Program)] =
            &[$((stringify!($pair), || Box::pin($pair::hangs()), || Box::pin($pair::ends()))),*];
    };
}

async fn pause() {
    tokio::time::sleep(Duration::from_millis(5)).await;
}

async fn long_pause() {
    tokio::time::sleep(Duration::from_millis(400)).await;
}

/// Each program has a thread of its own, which it may block for ever.
fn start(program: Program) -> mpsc::Receiver<()> {
    let (finished, ending) = mpsc::channel();
    thread::spawn(move || {
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(program());
        _ = finished.send(());
    });
    ending
}

/// Prints each pair, and whether it behaves as its names say.
fn main() {
    let pairs = [channels::PAIRS, futurelocks::PAIRS, guards::PAIRS, relocks::PAIRS, reported::PAIRS, unawaited::PAIRS]
        .concat();
    let running = Vec::from_iter(pairs.iter().map(|&(name, hangs, ends)| (name, start(hangs), start(ends))));
    let ended = Vec::from_iter(running.iter().map(|(_, _, ends)| ends.recv_timeout(Duration::from_secs(20)).is_ok()));
    thread::sleep(Duration::from_secs(2));
    for ((name, hangs, _), has_ended) in running.iter().zip(ended) {
        println!("{name} {} {has_ended}", hangs.try_recv().is_err());
    }
}
