//@ edition: 2021
// An `.await` consumes its future.
async fn ticket() -> u8 { 1 }

pub async fn two_tickets() -> u8 {
    let queued = ticket();
    let mine = queued.await;
    mine + queued.await
    //~ error E0382: use of moved value: `queued`
}

pub async fn keep_asking() {
    let queued = ticket();
    while queued.await == 0 {}
    //~ error E0382: use of moved value: `queued`
}
