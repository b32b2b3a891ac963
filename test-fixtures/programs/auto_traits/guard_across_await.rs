//@ edition: 2021
// A lock guard that was dropped by hand still counts as held across an await, and the lost `Send` shows up two calls away.
use std::sync::Mutex;

async fn flush() {}

async fn record(journal: &Mutex<Vec<u32>>, entry: u32) {
    let mut entries = journal.lock().unwrap();
    entries.push(entry);
    drop(entries);
    flush().await;
}

async fn handle_request(journal: &Mutex<Vec<u32>>) {
    record(journal, 200).await;
}

fn schedule(_task: impl Send) {}

pub fn serve(journal: &Mutex<Vec<u32>>) {
    schedule(handle_request(journal));
    //~ error: future cannot be sent between threads safely
}
