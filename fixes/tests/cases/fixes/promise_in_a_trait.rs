fn spawn(_task: impl Send) {}

pub trait Sensor {
    async fn sample(&self);
}

pub fn poll<S: Sensor + Sync>(sensor: &S) {
    spawn(sensor.sample());
}
