//! Lists the machine's devices and picks one.

use std::rc::Rc;

use super::display::{Source, source_groups};
use super::headless::Headless;
use super::{Context, Fault, Interceptor};

/// A context on each device, hardware first.
pub fn open_all(interceptor: Option<&Interceptor>) -> Result<Vec<Rc<Context>>, Fault> {
    open_until(interceptor, |_| false)
}

/// A context on the device with this index, or with this text in its renderer or vendor. By default, the first device.
pub fn open(wanted: Option<&str>, interceptor: Option<&Interceptor>) -> Result<Rc<Context>, Fault> {
    let Some(wanted) = wanted else {
        return Ok(open_until(interceptor, |context| !context.info().is_software)?.swap_remove(0));
    };
    let mut contexts = open_all(interceptor)?;
    let is_named = |context: &Rc<Context>| {
        let info = context.info();
        [&info.renderer, &info.vendor].iter().any(|name| name.to_lowercase().contains(&wanted.to_lowercase()))
    };
    let by_index = wanted.parse().ok().filter(|&index: &usize| index < contexts.len());
    // A single digit is an index. Longer numbers may be names, such as 400 for a Mali-400.
    let is_index = wanted.parse::<u8>().is_ok_and(|index| index < 10);
    match by_index.or_else(|| contexts.iter().position(is_named).filter(|_| !is_index)) {
        Some(index) => Ok(contexts.swap_remove(index)),
        None => {
            let known: Vec<String> = contexts
                .iter()
                .enumerate()
                .map(|(index, context)| format!("{index} {}", context.info().renderer))
                .collect();
            Err(Fault::NoSuchDevice { wanted: wanted.to_owned(), known: known.join("; ") })
        }
    }
}

/// Opens devices in turn until one is `enough`. Returns at least one, hardware first.
fn open_until(interceptor: Option<&Interceptor>, enough: fn(&Context) -> bool) -> Result<Vec<Rc<Context>>, Fault> {
    let mut reasons = Vec::new();
    for group in source_groups() {
        let mut contexts = Vec::new();
        for source in group {
            match open_source(source, interceptor) {
                Ok(context) => contexts.push(context),
                Err(reason) => {
                    log::debug!("skipping a device: {reason}");
                    reasons.push(reason);
                }
            }
            if contexts.last().is_some_and(|context| enough(context)) {
                break;
            }
        }
        if !contexts.is_empty() {
            contexts.sort_by_key(|context| context.info().is_software);
            return Ok(contexts);
        }
    }
    reasons.dedup();
    Err(Fault::NoDriver(reasons.join("; ")))
}

fn open_source(source: &Source, interceptor: Option<&Interceptor>) -> Result<Rc<Context>, String> {
    let headless = Headless::new(source.display()?).map_err(|error| format!("EGL gave no ES 2.0 context ({error})"))?;
    headless.into_context(interceptor).map_err(|fault| format!("a context does not work ({fault})"))
}
