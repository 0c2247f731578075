//! Prints times as a Markdown table, each of fragcl's beside its speed as a multiple of a rival's.

use std::fmt::Display;
use std::iter::once;
use std::time::Duration;

pub struct Table<'a> {
    title: String,
    rival: &'a str,
    columns: &'a [&'a str],
    /// For each row, the speed in each column.
    speeds: Vec<Vec<f64>>,
}

impl<'a> Table<'a> {
    /// Nothing is printed until there is a row.
    pub fn start(title: &str, rival: &'a str, columns: &'a [&'a str]) -> Table<'a> {
        Table { title: title.to_owned(), rival, columns, speeds: Vec::new() }
    }

    /// `memory` is empty, or like `times` has a figure for each column.
    pub fn row(&mut self, name: &str, rival: Duration, times: &[Duration], memory: &[f64]) {
        if self.speeds.is_empty() {
            let timed = once(self.rival).chain(self.columns.iter().flat_map(|column| [*column, "speed"]));
            let sized = self.columns[..memory.len()].iter().map(|column| format!("{column} memory"));
            let headings: Vec<_> = timed.map(str::to_owned).chain(sized).collect();
            print_heading(&self.title, &headings);
        }
        let speeds: Vec<_> = times.iter().map(|&time| rival.div_duration_f64(time)).collect();
        let timed = times.iter().zip(&speeds).flat_map(|(&time, &speed)| [milliseconds(time), ratio(speed)]);
        print_line(name, once(milliseconds(rival)).chain(timed).chain(memory.iter().copied().map(ratio)));
        self.speeds.push(speeds);
    }

    pub fn mean(&self) {
        let mean = |column: usize| [String::new(), ratio(geometric_mean(self.speeds.iter().map(|row| row[column])))];
        if self.speeds.len() > 1 {
            print_line("geometric mean", once(String::new()).chain((0..self.columns.len()).flat_map(mean)));
        }
    }
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms = Vec::from_iter(values.into_iter().map(f64::ln));
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64() * 1e3)
}

pub fn ratio(value: f64) -> String {
    let decimals = if value < 0.1 { 3 } else { 2 };
    format!("{value:.decimals$}x")
}

pub fn print_heading(title: &str, columns: &[impl Display]) {
    println!("\n{title}\n");
    print_line("", columns.iter());
    print_line("---", columns.iter().map(|_| "--:"));
}

pub fn print_line(name: &str, cells: impl Iterator<Item = impl Display>) {
    println!("| {name:<17} |{}", cells.map(|cell| format!(" {cell:>8} |")).collect::<String>());
}
