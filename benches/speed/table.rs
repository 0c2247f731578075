//! Prints times as a Markdown table, each profile's beside its speed as a multiple of PoCL's.

use std::iter::once;
use std::time::Duration;

use crate::measure::PROFILES;

#[derive(Clone, Copy)]
pub struct Row {
    pub pocl: Duration,
    pub profiles: [Duration; PROFILES.len()],
    pub memory: Option<[f64; PROFILES.len()]>,
}

impl Row {
    pub const UNMEASURED: Row = Row { pocl: Duration::MAX, profiles: [Duration::MAX; PROFILES.len()], memory: None };

    pub fn without_memory(self) -> Row {
        Row { memory: None, ..self }
    }

    /// PoCL's time, then each profile's.
    pub fn times(&mut self) -> impl Iterator<Item = &mut Duration> {
        once(&mut self.pocl).chain(&mut self.profiles)
    }

    fn speed(&self, profile: usize) -> f64 {
        self.pocl.div_duration_f64(self.profiles[profile])
    }
}

pub struct Table {
    title: &'static str,
    rows: Vec<Row>,
}

impl Table {
    pub fn start(title: &'static str) -> Table {
        Table { title, rows: Vec::new() }
    }

    pub fn row(&mut self, name: &str, row: Row) {
        if self.rows.is_empty() {
            let headings = PROFILES.iter().flat_map(|profile| [*profile, "speed"]);
            let memory = row.memory.iter().flat_map(|_| PROFILES.map(|profile| format!("{profile} memory")));
            let headings: Vec<_> = once("PoCL").chain(headings).map(str::to_owned).chain(memory).collect();
            println!("\n{}\n", self.title);
            print_line("", headings.iter().cloned());
            print_line("---", headings.iter().map(|_| "--:".to_owned()));
        }
        let milliseconds = |time: Duration| format!("{:.3}", time.as_secs_f64() * 1e3);
        let profiles =
            (0..PROFILES.len()).flat_map(|index| [milliseconds(row.profiles[index]), ratio(row.speed(index))]);
        let memory = row.memory.into_iter().flatten().map(ratio);
        print_line(name, once(milliseconds(row.pocl)).chain(profiles).chain(memory));
        self.rows.push(row);
    }

    pub fn mean(&self) {
        let mean = |profile| {
            let logarithms: f64 = self.rows.iter().map(|row| row.speed(profile).ln()).sum();
            [String::new(), ratio((logarithms / self.rows.len() as f64).exp())]
        };
        print_line("geometric mean", once(String::new()).chain((0..PROFILES.len()).flat_map(mean)));
    }
}

fn ratio(value: f64) -> String {
    format!("{value:.2}x")
}

fn print_line(name: &str, cells: impl Iterator<Item = String>) {
    println!("| {name:<14} |{}", cells.map(|cell| format!(" {cell:>8} |")).collect::<String>());
}
