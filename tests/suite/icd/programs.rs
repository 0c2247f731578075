//! Building, linking, binaries and refusals.

use std::ffi::{CStr, CString};
use std::fs;
use std::ptr::{null, null_mut};

use opencl_sys as cl;

use super::{ADD, Handle, Host, build, set_argument};

fn binary(program: Handle) -> Vec<u8> {
    let mut bytes =
        vec![0; bytemuck::pod_read_unaligned(&query!(clGetProgramInfo(program, cl::CL_PROGRAM_BINARY_SIZES)))];
    let mut place = bytes.as_mut_ptr();
    ok!(clGetProgramInfo(program, cl::CL_PROGRAM_BINARIES, size_of::<usize>(), (&raw mut place).cast(), null_mut()));
    bytes
}

impl Host {
    fn load(&self, bytes: &[u8]) -> Result<Handle, i32> {
        create!(clCreateProgramWithBinary(self.context, 1, &self.device, &bytes.len(), &mut bytes.as_ptr(), null_mut()))
    }

    fn compile(&self, source: &CStr, options: &CStr) -> Handle {
        let header = self.source(c"typedef struct { int a, b; } pair; int sum(pair p); static int one() { return 1; }");
        let (program, mut name) = (self.source(source), c"pair.h".as_ptr());
        ok!(clCompileProgram(program, 0, null(), options.as_ptr(), 1, &header, &mut name, None, null_mut()));
        program
    }

    fn link(&self, inputs: &[Handle], options: &CStr) -> Result<Handle, i32> {
        let (count, inputs) = (inputs.len() as u32, inputs.as_ptr());
        create!(clLinkProgram(self.context, 0, null(), options.as_ptr(), count, inputs, None, null_mut()))
    }

    /// What a program's `add` makes of 1 and 10.
    fn eleven(&self, program: Handle) -> Vec<i32> {
        let data = self.buffer(&[1]);
        self.launch(create!(clCreateKernel(program, c"add".as_ptr())).unwrap(), 1, data, 10, &[]).unwrap();
        self.read(data)
    }
}

#[test]
fn a_binary_round_trips_and_a_damaged_one_is_refused() {
    let host = Host::new();
    let program = host.source(ADD);
    assert_eq!(build(program, c""), cl::CL_SUCCESS);
    let bytes = binary(program);
    let loaded = host.load(&bytes).unwrap();
    assert_eq!(build(loaded, c""), cl::CL_SUCCESS);
    assert_eq!(host.eleven(loaded), [11]);
    assert_eq!(host.load(&bytes[..bytes.len() - 1]), Err(cl::CL_INVALID_BINARY));
}

#[test]
fn objects_and_libraries_link_with_their_own_macros() {
    let host = Host::new();
    let helper = host.compile(c"#include \"pair.h\"\nint sum(pair p) { return p.a + p.b + N * one(); }", c"-DN=100");
    let source = c"#include \"pair.h\"
        kernel void add(global int *data, int amount) { *data = sum((pair){*data, amount}) - N * one(); }";
    let kernel = host.compile(source, c"-DN=99");
    let library = host.load(&binary(host.link(&[helper], c"-create-library").unwrap())).unwrap();
    assert_eq!(host.eleven(host.link(&[kernel, library], c"").unwrap()), [12]);
    assert_eq!(host.link(&[helper, library], c""), Err(cl::CL_LINK_PROGRAM_FAILURE));
}

#[test]
fn each_linked_source_has_names_of_its_own() {
    let host = Host::new();
    let helper = c"typedef char T; struct s { T a, b; }; enum { STEP = 100 }; struct hidden { int value; };
        static constant T own[] = {1, 2}; constant int shared[] = {1000, 2000};
        static int size(void) { return sizeof(struct s) + own[1]; }
        int peek(const struct hidden *p); int helper(struct hidden *p) { return size() * STEP + p->value; }";
    let kernel = c"typedef int T; struct s { T a; T b[2]; }; enum { STEP = 1 }; struct hidden;
        static constant T own[] = {7, 8}; extern constant int shared[]; int helper(struct hidden *);
        static int size(void) { return sizeof(struct s) + own[1]; }
        kernel void add(global int *data, int n) { *data = size() * STEP + helper((void *)&n) + shared[*data]; }";
    let [helper, kernel] = [helper, kernel].map(|source| host.compile(source, c""));
    for objects in [[helper, kernel], [kernel, helper]] {
        let linked = host.link(&objects, c"").unwrap();
        let loaded = host.load(&binary(linked)).unwrap();
        assert_eq!(build(loaded, c""), cl::CL_SUCCESS);
        assert_eq!([linked, loaded].map(|program| host.eleven(program)), [[20 + 410 + 2000]; 2]);
    }

    for rival in [c"float helper(float);", c"constant int shared[] = {1, 2};", c"extern constant char shared[2];"] {
        assert_eq!(host.link(&[helper, host.compile(rival, c"")], c""), Err(cl::CL_LINK_PROGRAM_FAILURE));
    }
}

#[test]
fn objects_keep_the_headers_that_they_were_compiled_with() {
    let (host, folder) = (Host::new(), tempfile::tempdir().unwrap());
    let options = CString::new(format!("-I {}", folder.path().display())).unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    write("inner/outer.h", "#include \"../config.h\"\n");
    // The two paths lead to one file, so the second must not undo the `#undef`.
    let includes = "#include \"pair.h\"\n#include <inner/outer.h>\n#undef ONCE\n#include \"config.h\"
        #ifdef ONCE\n#error twice\n#endif\n";
    let compile = |value: i32, source: &str| {
        write("config.h", &format!("#pragma once\n#define ONCE\n#define VALUE {value}\n"));
        host.compile(&CString::new(format!("{includes}{source}")).unwrap(), &options)
    };
    let helper = compile(100, "int sum(pair p) { return p.a + p.b + VALUE; }");
    let kernel = compile(2000, "kernel void add(global int *data, int n) { *data = sum((pair){*data, n}) + VALUE; }");
    assert_eq!(host.eleven(host.link(&[helper, kernel], c"").unwrap()), [2111]);

    let library = host.link(&[helper], c"-create-library").unwrap();
    let saved = [helper, library, kernel].map(binary);
    folder.close().unwrap();
    let [helper, library, kernel] = saved.each_ref().map(|bytes| host.load(bytes).unwrap());
    assert_eq!(host.eleven(host.link(&[helper, kernel], c"").unwrap()), [2111]);
    assert_eq!(host.eleven(host.link(&[library, kernel], c"").unwrap()), [2111]);
    assert_eq!(binary(helper), saved[0]);
    assert_eq!(host.load(&saved[0][..saved[0].len() - 1]), Err(cl::CL_INVALID_BINARY));
}

/// The object adds `AMOUNT` from `amount.h` on disk, 20 from an embedded header and 3 from an option.
#[test]
fn an_object_of_the_first_format_still_links() {
    let host = Host::new();
    let object = host.load(include_bytes!("../../fixtures/objects1.bin")).unwrap();
    assert_eq!(host.eleven(host.link(&[object], c"").unwrap()), [11 + 123]);
    let saved_again = host.load(&binary(object)).unwrap();
    assert_eq!(build(saved_again, c""), cl::CL_SUCCESS);
    assert_eq!(host.eleven(saved_again), [11 + 123]);
}

#[test]
fn a_binary_takes_ids_up_to_the_last() {
    let host = Host::new();
    let program = host.source(
        c"kernel void k(global int *out) {
            size_t id = get_global_id(0), at = get_group_id(0) * 2 + get_local_id(0);
            out[at] = (id > 100) + (id >> 31) * 10 + id % 10 * 100;
        }",
    );
    assert_eq!(build(program, c""), cl::CL_SUCCESS);
    let loaded = host.load(&binary(program)).unwrap();
    assert_eq!(build(loaded, c""), cl::CL_SUCCESS);
    let (kernel, out) = (create!(clCreateKernel(loaded, c"k".as_ptr())).unwrap(), host.buffer(&[0; 4]));
    set_argument(kernel, 0, out);
    let launch = |offset: u32| {
        call!(clEnqueueNDRangeKernel(host.queue, kernel, 1, &(offset as usize), &4, &2, 0, null(), null_mut()))
    };
    assert_eq!(launch(4_294_967_291), cl::CL_SUCCESS);
    assert_eq!(host.read(out), [111, 211, 311, 411]);
    assert_eq!(launch(4_294_967_292), cl::CL_INVALID_GLOBAL_OFFSET);
}

#[test]
fn a_refused_kernel_leaves_the_others_usable() {
    let host = Host::new();
    let program = host.source(
        c"kernel void add(global int *data, int amount) { data[2 * get_global_id(0)] += amount; }
          kernel void count(global long *total) { atom_inc(total); }",
    );
    assert_eq!(build(program, c"-fragcl-strict"), cl::CL_SUCCESS);
    assert_eq!(create!(clCreateKernel(program, c"add".as_ptr())), Err(cl::CL_INVALID_KERNEL_DEFINITION));

    assert_eq!(build(program, c""), cl::CL_SUCCESS);
    assert_eq!(create!(clCreateKernel(program, c"count".as_ptr())), Err(cl::CL_INVALID_KERNEL_DEFINITION));
    for told in [host.log(program), host.messages.lock().unwrap().clone()] {
        assert!(told.contains("atomics of 64 bits") && told.contains("program.cl:2:"), "{told}");
    }
    assert_eq!(host.eleven(program), [11]);
    assert_eq!(build(program, c""), cl::CL_INVALID_OPERATION, "it now has a kernel");
}

#[test]
fn a_failed_build_has_a_log() {
    let host = Host::new();
    let program = host.source(c"kernel void k() { missing(); }");
    assert_eq!(build(program, c"-O9"), cl::CL_INVALID_BUILD_OPTIONS);
    assert_eq!(build(program, c""), cl::CL_BUILD_PROGRAM_FAILURE);
    assert!(host.log(program).contains("`missing`"));
}

#[test]
fn a_kernel_gives_its_attributes() {
    let source = c"__attribute__((reqd_work_group_size(8, 2, 1), work_group_size_hint(4, 1, 1)))
        kernel __attribute__((vec_type_hint(float4))) void k() {}";
    let attributes = query!(clGetKernelInfo(Host::new().kernel(source, c"k"), cl::CL_KERNEL_ATTRIBUTES));
    assert_eq!(attributes, b"reqd_work_group_size(8,2,1) work_group_size_hint(4,1,1) vec_type_hint(float4)\0");
}

#[test]
fn local_memory_is_counted_and_limited() {
    let host = Host::new();
    let source = c"kernel void k(global int *data, int bias, local int *given) {
        local int own[4];
        int id = get_local_id(0);
        own[id] = data[id], given[id] = bias * id;
        barrier(CLK_LOCAL_MEM_FENCE);
        data[id] = own[3 - id] + given[3 - id];
    }";
    let (kernel, data) = (host.kernel(source, c"k"), host.buffer(&[1, 2, 3, 4]));
    let used = || query!(clGetKernelWorkGroupInfo(kernel, host.device, cl::CL_KERNEL_LOCAL_MEM_SIZE));
    assert_eq!(query!(clGetDeviceInfo(host.device, cl::CL_DEVICE_LOCAL_MEM_SIZE)), 32768u64.to_ne_bytes());
    assert_eq!(used(), 16u64.to_ne_bytes());
    assert_eq!(host.launch(kernel, 4, data, 10, &[]), Err(cl::CL_INVALID_KERNEL_ARGS));
    assert_eq!(call!(clSetKernelArg(kernel, 2, 0, null())), cl::CL_INVALID_ARG_SIZE);
    assert_eq!(
        call!(clSetKernelArg(kernel, 2, size_of::<Handle>(), (&raw const data).cast())),
        cl::CL_INVALID_ARG_VALUE
    );

    ok!(clSetKernelArg(kernel, 2, 32768 - 15, null()));
    assert_eq!(host.launch(kernel, 4, data, 10, &[]), Err(cl::CL_OUT_OF_RESOURCES));
    ok!(clSetKernelArg(kernel, 2, 32768 - 16, null()));
    assert_eq!(used(), 32768u64.to_ne_bytes());
    ok!(clEnqueueNDRangeKernel(host.queue, kernel, 1, null(), &4, &4, 0, null(), null_mut()));
    assert_eq!(host.read(data), [34, 23, 12, 1]);
}

#[test]
fn arguments_describe_themselves() {
    let program = Host::new().source(c"kernel void k(constant float4 *weights) {}");
    assert_eq!(build(program, c"-cl-kernel-arg-info"), cl::CL_SUCCESS);
    let kernel = create!(clCreateKernel(program, c"k".as_ptr())).unwrap();
    let info = |name| query!(clGetKernelArgInfo(kernel, 0, name));
    assert_eq!(info(cl::CL_KERNEL_ARG_NAME), b"weights\0");
    assert_eq!(info(cl::CL_KERNEL_ARG_TYPE_NAME), b"float4*\0");
    assert_eq!(info(cl::CL_KERNEL_ARG_ADDRESS_QUALIFIER), cl::CL_KERNEL_ARG_ADDRESS_CONSTANT.to_ne_bytes());
    assert_eq!(info(cl::CL_KERNEL_ARG_TYPE_QUALIFIER), u64::from(cl::CL_KERNEL_ARG_TYPE_CONST).to_ne_bytes());
}
