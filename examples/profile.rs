//! Groups a profiler's CSV by kernel, so that the instances of a template add up.
//!
//! `cargo run --example profile -- NAME_COLUMN TIME_COLUMN < examples/profile.csv`

use std::collections::BTreeMap;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [name, time] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: profile NAME_COLUMN TIME_COLUMN < FILE.csv".into());
    };
    let mut table = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(std::io::stdin());
    let headers = table.headers()?;
    let column = |title: &String| {
        headers.iter().position(|header| header == title).ok_or(format!("no column `{title}`"))
    };
    let (name, time) = (column(name)?, column(time)?);

    let mut demangler = kmangle::Demangler::default();
    let mut kernels = BTreeMap::<String, (f64, usize)>::new();
    for row in table.records() {
        let row = row?;
        let kernel = demangler.entity(&row[name]).ok().filter(|entity| !entity.is_empty());
        let (total, rows) = kernels.entry(kernel.unwrap_or(&row[name]).into()).or_default();
        *total += row[time].parse::<f64>().map_err(|_| format!("`{}` is no time", &row[time]))?;
        *rows += 1;
    }

    let mut kernels = Vec::from_iter(kernels);
    kernels.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
    println!("{:>12} {:>5}  kernel", "time", "rows");
    for (kernel, (total, rows)) in kernels {
        println!("{total:>12} {rows:>5}  {kernel}");
    }
    Ok(())
}
