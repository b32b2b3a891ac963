//@ edition: 2024
// The future of an async trait method is known to be `Send` for a concrete implementor but not behind a type parameter.
pub trait Sensor {
    async fn sample(&self) -> f32;
}

pub struct Thermometer;

impl Sensor for Thermometer {
    async fn sample(&self) -> f32 {
        21.5
    }
}

fn schedule(_task: impl Send) {}

pub fn poll_thermometer(sensor: &Thermometer) {
    schedule(sensor.sample());
}

pub fn poll_any<S: Sensor + Sync>(sensor: &S) {
    schedule(sensor.sample());
    //~ error E0277: `impl Future<Output = f32>` cannot be sent between threads safely
}
