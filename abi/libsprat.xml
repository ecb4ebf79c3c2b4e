<abi-corpus version='2.1' soname='libsprat.so.1'>
  <elf-variable-symbols>
    <elf-symbol name='constant_SPRAT_BORROW' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_SPRAT_NO_SECOND_PLAN' size='2' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_SPRAT_STORE_F32' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_SPRAT_STREAM_TAGS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constant_SPRAT_VALUES_CHANGE' size='1' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_advise' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_describe_strip' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_from_bsr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_from_coo' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_from_csc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_from_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_last_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_load_memory' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_multiply' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_mv_c32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_mv_c64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_mv_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_mv_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_prepare_transpose' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_save' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_save_memory' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_solve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_solver_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_solver_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_solver_from_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_solver_from_matrix' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_solver_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_solver_update_values' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_stream_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_stream_multiply' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_sweep_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_sweep_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_sweep_from_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_sweep_relax' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_sweep_solve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_sweep_solve_many' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_sweep_update_values' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_technique' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_to_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_update_values' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='libsprat.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8' id='89feb1ec'>
      <subrange length='1' type-id='f0981eeb' id='52f813b4'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='16' id='49f79167'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='32' id='8e0573fd'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='512' id='59daf3ef'>
      <subrange length='64' type-id='f0981eeb' id='b10be967'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='64' id='8e100159'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='sprat_direction' id='42c6b31c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_FORWARD' value='0'/>
      <enumerator name='SPRAT_BACKWARD' value='1'/>
      <enumerator name='SPRAT_FORWARD_BACKWARD' value='2'/>
    </enum-decl>
    <enum-decl name='sprat_index' id='48863e09'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_I32' value='0'/>
      <enumerator name='SPRAT_I64' value='1'/>
    </enum-decl>
    <enum-decl name='sprat_layout' id='c7d226d9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_COL_MAJOR' value='0'/>
      <enumerator name='SPRAT_ROW_MAJOR' value='1'/>
    </enum-decl>
    <enum-decl name='sprat_method' id='3f419202'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_ANY_METHOD' value='0'/>
      <enumerator name='SPRAT_CG' value='1'/>
      <enumerator name='SPRAT_BICGSTAB' value='2'/>
      <enumerator name='SPRAT_LSQR' value='3'/>
    </enum-decl>
    <enum-decl name='sprat_op' id='fbe9b9cc'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_NO_TRANS' value='0'/>
      <enumerator name='SPRAT_TRANS' value='1'/>
      <enumerator name='SPRAT_CONJ_TRANS' value='2'/>
    </enum-decl>
    <enum-decl name='sprat_outcome' id='2013b2c1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_RUNNING' value='0'/>
      <enumerator name='SPRAT_CONVERGED' value='1'/>
      <enumerator name='SPRAT_STEP_LIMIT' value='2'/>
      <enumerator name='SPRAT_STAGNATED' value='3'/>
      <enumerator name='SPRAT_BREAKDOWN' value='4'/>
      <enumerator name='SPRAT_NOT_FINITE' value='5'/>
      <enumerator name='SPRAT_NOT_SYMMETRIC' value='6'/>
      <enumerator name='SPRAT_NOT_POSITIVE_DEFINITE' value='7'/>
      <enumerator name='SPRAT_STOPPED' value='8'/>
    </enum-decl>
    <enum-decl name='sprat_scalar' id='56a9b05f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_F64' value='0'/>
      <enumerator name='SPRAT_F32' value='1'/>
      <enumerator name='SPRAT_C64' value='2'/>
      <enumerator name='SPRAT_C32' value='3'/>
    </enum-decl>
    <enum-decl name='sprat_space' id='ea8aea9f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_SPACE_PLAN' value='0'/>
      <enumerator name='SPRAT_SPACE_X' value='1'/>
      <enumerator name='SPRAT_SPACE_Y' value='2'/>
    </enum-decl>
    <enum-decl name='sprat_status' id='b9270865'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_OK' value='0'/>
      <enumerator name='SPRAT_ERROR_ARGUMENT' value='1'/>
      <enumerator name='SPRAT_ERROR_INPUT' value='2'/>
      <enumerator name='SPRAT_ERROR_MEMORY' value='3'/>
      <enumerator name='SPRAT_ERROR_UNSUPPORTED' value='4'/>
      <enumerator name='SPRAT_ERROR_IO' value='5'/>
    </enum-decl>
    <enum-decl name='sprat_sweep_kind' id='c7ffd598'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_LOWER' value='0'/>
      <enumerator name='SPRAT_UPPER' value='1'/>
      <enumerator name='SPRAT_SSOR' value='2'/>
      <enumerator name='SPRAT_ILU0' value='3'/>
      <enumerator name='SPRAT_IC0' value='4'/>
    </enum-decl>
    <enum-decl name='sprat_symmetry' id='8b886691'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_GENERAL' value='0'/>
      <enumerator name='SPRAT_SYMMETRIC' value='1'/>
      <enumerator name='SPRAT_HERMITIAN' value='2'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='256' id='e9de369f'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='448' id='e9e4f264'>
      <subrange length='7' type-id='f0981eeb' id='16fc326e'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='sprat_advice' size-in-bits='704' is-struct='yes' visibility='default' id='534ba93e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='renumber' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='nearly_symmetric' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='new_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_allocator' size-in-bits='192' is-struct='yes' visibility='default' id='b26be273'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='allocate' type-id='71b26e6e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='release' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_bsr' size-in-bits='832' is-struct='yes' visibility='default' id='9691e1d9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='index' type-id='d7578785' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='row_ptr' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='col_ind' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='values' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='base' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='symmetry' type-id='e83a078d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='block_rows' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='block_cols' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='block_layout' type-id='137ff7c5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_coo' size-in-bits='768' is-struct='yes' visibility='default' id='fde87c79'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entries' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='index' type-id='d7578785' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='row_ind' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='col_ind' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='values' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='base' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='symmetry' type-id='e83a078d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_csc' size-in-bits='704' is-struct='yes' visibility='default' id='021a1f91'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='index' type-id='d7578785' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='col_ptr' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='row_ind' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='values' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='base' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='symmetry' type-id='e83a078d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_csr' size-in-bits='704' is-struct='yes' visibility='default' id='111a372e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='index' type-id='d7578785' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='row_ptr' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='col_ind' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='values' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='base' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='symmetry' type-id='e83a078d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_info' size-in-bits='1280' is-struct='yes' visibility='default' id='6f247e12'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entries' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='values_given' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='symmetry' type-id='e83a078d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='strips' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='plan_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='scratch_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='isa' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='plan' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='why' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_options' size-in-bits='1152' is-struct='yes' visibility='default' id='0769e1a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='multiplies' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='measure_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='force' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='store_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='tasks' type-id='3fe2dc5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='allocator' type-id='2e01e388' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='vectors' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='reserved' type-id='e9e4f264' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_problem' size-in-bits='1280' is-struct='yes' visibility='default' id='d7025369'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='b' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='x' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='guess' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rtol' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='atol' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='max_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='monitor' type-id='2636a2ba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='monitor_reads_x' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='damp' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='max_condition' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='variance' type-id='7408d286' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_product' size-in-bits='960' is-struct='yes' visibility='default' id='be29b9a9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='op' type-id='72164400' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='alpha' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='x' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='beta' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='y' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='z' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='dot' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='vectors' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='ldx' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='ldz' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='layout' type-id='137ff7c5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='padded' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_result' size-in-bits='1152' is-struct='yes' visibility='default' id='55356593'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='outcome' type-id='d2767645' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='lsqr_stop' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reason' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='residual' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='b_norm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='damped_residual' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='normal_residual' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='matrix_norm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='condition' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='x_norm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_solver_info' size-in-bits='896' is-struct='yes' visibility='default' id='ba7721ee'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='method' type-id='b2394d36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='renumbered' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='one_triangle' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='why' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='preconditioner' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shift' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='matrix' type-id='423dd0e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_solver_options' size-in-bits='832' is-struct='yes' visibility='default' id='783f83a0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='method' type-id='b2394d36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='preconditioner' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sweep' type-id='63b505d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='precondition' type-id='84812415' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_stream' size-in-bits='1152' is-struct='yes' visibility='default' id='2d9bd3d2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='transfers' type-id='957126f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='store' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='store_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='plan_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='worker' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='workers' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='trusted' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='alpha' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='beta' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_stream_report' size-in-bits='576' is-struct='yes' visibility='default' id='ded99069'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='error' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='store_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_strip_info' size-in-bits='1344' is-struct='yes' visibility='default' id='f91b9a39'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='first_row' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entries' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='slots' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='value_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='thread' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='index_bits' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='encoding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='values' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='technique' type-id='59daf3ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_sweep_info' size-in-bits='1024' is-struct='yes' visibility='default' id='1b07ac0f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entries' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='values_given' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='plan_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='shift' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='isa' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='plan' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_sweep_method' size-in-bits='384' is-struct='yes' visibility='default' id='1f5f040a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='59abb4c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='unit_diagonal' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='omega' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_tasks' size-in-bits='128' is-struct='yes' visibility='default' id='d290da9c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='run' type-id='4218c45b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_transfers' size-in-bits='320' is-struct='yes' visibility='default' id='ec1ed776'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='get' type-id='40faef0e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='put' type-id='fe90ca58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wait' type-id='dbff155c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='largest' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='sprat_advice' type-id='534ba93e' id='3152e09b'/>
    <typedef-decl name='sprat_allocator' type-id='b26be273' id='2e01e388'/>
    <typedef-decl name='sprat_bsr' type-id='9691e1d9' id='ab0b578a'/>
    <typedef-decl name='sprat_coo' type-id='fde87c79' id='23b48a8a'/>
    <typedef-decl name='sprat_csc' type-id='021a1f91' id='1f82e772'/>
    <typedef-decl name='sprat_csr' type-id='111a372e' id='30830235'/>
    <typedef-decl name='sprat_direction' type-id='42c6b31c' id='972374b8'/>
    <typedef-decl name='sprat_index' type-id='48863e09' id='d7578785'/>
    <typedef-decl name='sprat_info' type-id='6f247e12' id='ca0eeeeb'/>
    <typedef-decl name='sprat_layout' type-id='c7d226d9' id='137ff7c5'/>
    <typedef-decl name='sprat_matrix' type-id='0f548e47' id='ccbb4742'/>
    <typedef-decl name='sprat_method' type-id='3f419202' id='b2394d36'/>
    <typedef-decl name='sprat_op' type-id='fbe9b9cc' id='72164400'/>
    <typedef-decl name='sprat_options' type-id='0769e1a4' id='83250a5b'/>
    <typedef-decl name='sprat_outcome' type-id='2013b2c1' id='d2767645'/>
    <typedef-decl name='sprat_problem' type-id='d7025369' id='5e2e96e6'/>
    <typedef-decl name='sprat_product' type-id='be29b9a9' id='3e4da9ee'/>
    <typedef-decl name='sprat_result' type-id='55356593' id='68721fc6'/>
    <typedef-decl name='sprat_scalar' type-id='56a9b05f' id='e6f13393'/>
    <typedef-decl name='sprat_solver' type-id='a1f2c805' id='24b7fd40'/>
    <typedef-decl name='sprat_solver_info' type-id='ba7721ee' id='73539f3d'/>
    <typedef-decl name='sprat_solver_options' type-id='783f83a0' id='e66decdd'/>
    <typedef-decl name='sprat_space' type-id='ea8aea9f' id='5ce3c68b'/>
    <typedef-decl name='sprat_status' type-id='b9270865' id='7d4cbd29'/>
    <typedef-decl name='sprat_stream' type-id='2d9bd3d2' id='fdfcfc3f'/>
    <typedef-decl name='sprat_stream_report' type-id='ded99069' id='14a7045a'/>
    <typedef-decl name='sprat_strip_info' type-id='f91b9a39' id='484d85c4'/>
    <typedef-decl name='sprat_sweep' type-id='65a542b6' id='7ec20e19'/>
    <typedef-decl name='sprat_sweep_info' type-id='1b07ac0f' id='1e5b972a'/>
    <typedef-decl name='sprat_sweep_kind' type-id='c7ffd598' id='59abb4c4'/>
    <typedef-decl name='sprat_sweep_method' type-id='1f5f040a' id='b918742f'/>
    <typedef-decl name='sprat_symmetry' type-id='8b886691' id='e83a078d'/>
    <typedef-decl name='sprat_tasks' type-id='d290da9c' id='3fe2dc5f'/>
    <typedef-decl name='sprat_transfers' type-id='ec1ed776' id='957126f5'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='ab0b578a' const='yes' id='c41df59a'/>
    <pointer-type-def type-id='c41df59a' size-in-bits='64' id='6b29c410'/>
    <qualified-type-def type-id='23b48a8a' const='yes' id='5c77a91a'/>
    <pointer-type-def type-id='5c77a91a' size-in-bits='64' id='c05f5690'/>
    <qualified-type-def type-id='1f82e772' const='yes' id='5895b7e2'/>
    <pointer-type-def type-id='5895b7e2' size-in-bits='64' id='3bb04fd8'/>
    <qualified-type-def type-id='30830235' const='yes' id='4995a045'/>
    <pointer-type-def type-id='4995a045' size-in-bits='64' id='458b8ebd'/>
    <qualified-type-def type-id='ccbb4742' const='yes' id='dc4b1c52'/>
    <pointer-type-def type-id='dc4b1c52' size-in-bits='64' id='423dd0e8'/>
    <qualified-type-def type-id='83250a5b' const='yes' id='ea55b9cb'/>
    <pointer-type-def type-id='ea55b9cb' size-in-bits='64' id='c5f39d33'/>
    <qualified-type-def type-id='5e2e96e6' const='yes' id='7037a436'/>
    <pointer-type-def type-id='7037a436' size-in-bits='64' id='c3975814'/>
    <qualified-type-def type-id='3e4da9ee' const='yes' id='d046563e'/>
    <pointer-type-def type-id='d046563e' size-in-bits='64' id='f2b9817c'/>
    <qualified-type-def type-id='68721fc6' const='yes' id='05af69b6'/>
    <pointer-type-def type-id='05af69b6' size-in-bits='64' id='8f234094'/>
    <qualified-type-def type-id='24b7fd40' const='yes' id='0e1c5fd0'/>
    <pointer-type-def type-id='0e1c5fd0' size-in-bits='64' id='30ab168e'/>
    <qualified-type-def type-id='e66decdd' const='yes' id='85e88a6d'/>
    <pointer-type-def type-id='85e88a6d' size-in-bits='64' id='1411adc5'/>
    <qualified-type-def type-id='fdfcfc3f' const='yes' id='f880354f'/>
    <pointer-type-def type-id='f880354f' size-in-bits='64' id='96d40dff'/>
    <qualified-type-def type-id='65a542b6' const='yes' id='f1642e49'/>
    <qualified-type-def type-id='7ec20e19' const='yes' id='f1642e4a'/>
    <pointer-type-def type-id='f1642e49' size-in-bits='64' id='63b505d9'/>
    <pointer-type-def type-id='f1642e4a' size-in-bits='64' id='63b505da'/>
    <qualified-type-def type-id='b918742f' const='yes' id='28865e7f'/>
    <pointer-type-def type-id='28865e7f' size-in-bits='64' id='20867fcf'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <pointer-type-def type-id='9e704c70' size-in-bits='64' id='2636a2ba'/>
    <pointer-type-def type-id='dd42ab12' size-in-bits='64' id='dbff155c'/>
    <pointer-type-def type-id='e9c3ae0c' size-in-bits='64' id='40faef0e'/>
    <pointer-type-def type-id='281e061e' size-in-bits='64' id='fe90ca58'/>
    <pointer-type-def type-id='add6e811' size-in-bits='64' id='84812415'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='3152e09b' size-in-bits='64' id='d69ba394'/>
    <pointer-type-def type-id='ca0eeeeb' size-in-bits='64' id='12199600'/>
    <pointer-type-def type-id='ccbb4742' size-in-bits='64' id='b1a0e86f'/>
    <pointer-type-def type-id='b1a0e86f' size-in-bits='64' id='e54da49f'/>
    <pointer-type-def type-id='68721fc6' size-in-bits='64' id='76b6e1d3'/>
    <pointer-type-def type-id='24b7fd40' size-in-bits='64' id='97189e25'/>
    <pointer-type-def type-id='97189e25' size-in-bits='64' id='eac0d19d'/>
    <pointer-type-def type-id='73539f3d' size-in-bits='64' id='9c750044'/>
    <pointer-type-def type-id='14a7045a' size-in-bits='64' id='1945cd41'/>
    <pointer-type-def type-id='484d85c4' size-in-bits='64' id='bf474781'/>
    <pointer-type-def type-id='7ec20e19' size-in-bits='64' id='f40067ac'/>
    <pointer-type-def type-id='f40067ac' size-in-bits='64' id='a2a2f7f2'/>
    <pointer-type-def type-id='1e5b972a' size-in-bits='64' id='1a726e47'/>
    <pointer-type-def type-id='f54b6078' size-in-bits='64' id='cd3bb33a'/>
    <pointer-type-def type-id='f3eab317' size-in-bits='64' id='9021e94b'/>
    <pointer-type-def type-id='e1cc893f' size-in-bits='64' id='474a9dab'/>
    <pointer-type-def type-id='f8764a58' size-in-bits='64' id='d6c826da'/>
    <pointer-type-def type-id='de4ea6f4' size-in-bits='64' id='341492f6'/>
    <pointer-type-def type-id='d51a8b1a' size-in-bits='64' id='fb411014'/>
    <pointer-type-def type-id='4ce2fd58' size-in-bits='64' id='2423bd4a'/>
    <pointer-type-def type-id='ecb981d3' size-in-bits='64' id='0f2340bf'/>
    <pointer-type-def type-id='59ea63c9' size-in-bits='64' id='7bd808d5'/>
    <pointer-type-def type-id='aa8ffe6f' size-in-bits='64' id='f6a2a45b'/>
    <pointer-type-def type-id='2340985a' size-in-bits='64' id='0352b944'/>
    <pointer-type-def type-id='6cc37acf' size-in-bits='64' id='da156a3b'/>
    <pointer-type-def type-id='83aec742' size-in-bits='64' id='51b86edc'/>
    <pointer-type-def type-id='49c99056' size-in-bits='64' id='9d26cda8'/>
    <pointer-type-def type-id='da4dfd26' size-in-bits='64' id='47ef29f8'/>
    <pointer-type-def type-id='c8405897' size-in-bits='64' id='9fa65b7b'/>
    <pointer-type-def type-id='1493db1e' size-in-bits='64' id='54031fb0'/>
    <pointer-type-def type-id='022ca34b' size-in-bits='64' id='6a279027'/>
    <pointer-type-def type-id='f4e7c1c9' size-in-bits='64' id='3d18c8ed'/>
    <pointer-type-def type-id='a3b9226b' size-in-bits='64' id='9baec01f'/>
    <pointer-type-def type-id='c9206063' size-in-bits='64' id='0973b437'/>
    <pointer-type-def type-id='763ce68b' size-in-bits='64' id='2defbcdf'/>
    <pointer-type-def type-id='6ab44f54' size-in-bits='64' id='955fcfd6'/>
    <pointer-type-def type-id='c1dd4c74' size-in-bits='64' id='fadefb16'/>
    <pointer-type-def type-id='86e026c8' size-in-bits='64' id='da49c702'/>
    <pointer-type-def type-id='844ac45e' size-in-bits='64' id='deef6638'/>
    <pointer-type-def type-id='4f164e0d' size-in-bits='64' id='f1805ef9'/>
    <pointer-type-def type-id='801d5b73' size-in-bits='64' id='01a9d38f'/>
    <pointer-type-def type-id='ee30a5b2' size-in-bits='64' id='a2722d74'/>
    <pointer-type-def type-id='a38225b7' size-in-bits='64' id='a49bb1b3'/>
    <pointer-type-def type-id='21c10a07' size-in-bits='64' id='42d713b3'/>
    <pointer-type-def type-id='4549bd1c' size-in-bits='64' id='332d777e'/>
    <pointer-type-def type-id='6134ed72' size-in-bits='64' id='b490da14'/>
    <pointer-type-def type-id='16141b49' size-in-bits='64' id='376d3765'/>
    <pointer-type-def type-id='2922fb19' size-in-bits='64' id='1ed1e4cd'/>
    <pointer-type-def type-id='7d4978bf' size-in-bits='64' id='4218c45b'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='372c10fc' size-in-bits='64' id='71b26e6e'/>
    <class-decl name='sprat_matrix' is-struct='yes' visibility='default' is-declaration-only='yes' id='0f548e47'/>
    <class-decl name='sprat_solver' is-struct='yes' visibility='default' is-declaration-only='yes' id='a1f2c805'/>
    <class-decl name='sprat_sweep' is-struct='yes' visibility='default' is-declaration-only='yes' id='65a542b6'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='function_sprat_advise' type-id='cd3bb33a' mangled-name='function_sprat_advise' visibility='default' elf-symbol-id='function_sprat_advise'/>
    <var-decl name='function_sprat_describe' type-id='fb411014' mangled-name='function_sprat_describe' visibility='default' elf-symbol-id='function_sprat_describe'/>
    <var-decl name='function_sprat_describe_strip' type-id='2423bd4a' mangled-name='function_sprat_describe_strip' visibility='default' elf-symbol-id='function_sprat_describe_strip'/>
    <var-decl name='function_sprat_free' type-id='332d777e' mangled-name='function_sprat_free' visibility='default' elf-symbol-id='function_sprat_free'/>
    <var-decl name='function_sprat_from_bsr' type-id='9baec01f' mangled-name='function_sprat_from_bsr' visibility='default' elf-symbol-id='function_sprat_from_bsr'/>
    <var-decl name='function_sprat_from_coo' type-id='0973b437' mangled-name='function_sprat_from_coo' visibility='default' elf-symbol-id='function_sprat_from_coo'/>
    <var-decl name='function_sprat_from_csc' type-id='2defbcdf' mangled-name='function_sprat_from_csc' visibility='default' elf-symbol-id='function_sprat_from_csc'/>
    <var-decl name='function_sprat_from_csr' type-id='955fcfd6' mangled-name='function_sprat_from_csr' visibility='default' elf-symbol-id='function_sprat_from_csr'/>
    <var-decl name='function_sprat_last_error' type-id='e5f872ed' mangled-name='function_sprat_last_error' visibility='default' elf-symbol-id='function_sprat_last_error'/>
    <var-decl name='function_sprat_load' type-id='3d18c8ed' mangled-name='function_sprat_load' visibility='default' elf-symbol-id='function_sprat_load'/>
    <var-decl name='function_sprat_load_memory' type-id='fadefb16' mangled-name='function_sprat_load_memory' visibility='default' elf-symbol-id='function_sprat_load_memory'/>
    <var-decl name='function_sprat_multiply' type-id='341492f6' mangled-name='function_sprat_multiply' visibility='default' elf-symbol-id='function_sprat_multiply'/>
    <var-decl name='function_sprat_mv_c32' type-id='0352b944' mangled-name='function_sprat_mv_c32' visibility='default' elf-symbol-id='function_sprat_mv_c32'/>
    <var-decl name='function_sprat_mv_c64' type-id='0352b944' mangled-name='function_sprat_mv_c64' visibility='default' elf-symbol-id='function_sprat_mv_c64'/>
    <var-decl name='function_sprat_mv_f32' type-id='f6a2a45b' mangled-name='function_sprat_mv_f32' visibility='default' elf-symbol-id='function_sprat_mv_f32'/>
    <var-decl name='function_sprat_mv_f64' type-id='7bd808d5' mangled-name='function_sprat_mv_f64' visibility='default' elf-symbol-id='function_sprat_mv_f64'/>
    <var-decl name='function_sprat_prepare_transpose' type-id='474a9dab' mangled-name='function_sprat_prepare_transpose' visibility='default' elf-symbol-id='function_sprat_prepare_transpose'/>
    <var-decl name='function_sprat_save' type-id='d6c826da' mangled-name='function_sprat_save' visibility='default' elf-symbol-id='function_sprat_save'/>
    <var-decl name='function_sprat_save_memory' type-id='da156a3b' mangled-name='function_sprat_save_memory' visibility='default' elf-symbol-id='function_sprat_save_memory'/>
    <var-decl name='function_sprat_solve' type-id='9021e94b' mangled-name='function_sprat_solve' visibility='default' elf-symbol-id='function_sprat_solve'/>
    <var-decl name='function_sprat_solver_describe' type-id='51b86edc' mangled-name='function_sprat_solver_describe' visibility='default' elf-symbol-id='function_sprat_solver_describe'/>
    <var-decl name='function_sprat_solver_free' type-id='b490da14' mangled-name='function_sprat_solver_free' visibility='default' elf-symbol-id='function_sprat_solver_free'/>
    <var-decl name='function_sprat_solver_from_csr' type-id='deef6638' mangled-name='function_sprat_solver_from_csr' visibility='default' elf-symbol-id='function_sprat_solver_from_csr'/>
    <var-decl name='function_sprat_solver_from_matrix' type-id='f1805ef9' mangled-name='function_sprat_solver_from_matrix' visibility='default' elf-symbol-id='function_sprat_solver_from_matrix'/>
    <var-decl name='function_sprat_solver_run' type-id='01a9d38f' mangled-name='function_sprat_solver_run' visibility='default' elf-symbol-id='function_sprat_solver_run'/>
    <var-decl name='function_sprat_solver_update_values' type-id='a2722d74' mangled-name='function_sprat_solver_update_values' visibility='default' elf-symbol-id='function_sprat_solver_update_values'/>
    <var-decl name='function_sprat_stream_describe' type-id='9d26cda8' mangled-name='function_sprat_stream_describe' visibility='default' elf-symbol-id='function_sprat_stream_describe'/>
    <var-decl name='function_sprat_stream_multiply' type-id='9d26cda8' mangled-name='function_sprat_stream_multiply' visibility='default' elf-symbol-id='function_sprat_stream_multiply'/>
    <var-decl name='function_sprat_sweep_describe' type-id='47ef29f8' mangled-name='function_sprat_sweep_describe' visibility='default' elf-symbol-id='function_sprat_sweep_describe'/>
    <var-decl name='function_sprat_sweep_free' type-id='376d3765' mangled-name='function_sprat_sweep_free' visibility='default' elf-symbol-id='function_sprat_sweep_free'/>
    <var-decl name='function_sprat_sweep_from_csr' type-id='a49bb1b3' mangled-name='function_sprat_sweep_from_csr' visibility='default' elf-symbol-id='function_sprat_sweep_from_csr'/>
    <var-decl name='function_sprat_sweep_relax' type-id='9fa65b7b' mangled-name='function_sprat_sweep_relax' visibility='default' elf-symbol-id='function_sprat_sweep_relax'/>
    <var-decl name='function_sprat_sweep_solve' type-id='6a279027' mangled-name='function_sprat_sweep_solve' visibility='default' elf-symbol-id='function_sprat_sweep_solve'/>
    <var-decl name='function_sprat_sweep_solve_many' type-id='54031fb0' mangled-name='function_sprat_sweep_solve_many' visibility='default' elf-symbol-id='function_sprat_sweep_solve_many'/>
    <var-decl name='function_sprat_sweep_update_values' type-id='42d713b3' mangled-name='function_sprat_sweep_update_values' visibility='default' elf-symbol-id='function_sprat_sweep_update_values'/>
    <var-decl name='function_sprat_technique' type-id='36b5e028' mangled-name='function_sprat_technique' visibility='default' elf-symbol-id='function_sprat_technique'/>
    <var-decl name='function_sprat_to_csr' type-id='0f2340bf' mangled-name='function_sprat_to_csr' visibility='default' elf-symbol-id='function_sprat_to_csr'/>
    <var-decl name='function_sprat_update_values' type-id='da49c702' mangled-name='function_sprat_update_values' visibility='default' elf-symbol-id='function_sprat_update_values'/>
    <var-decl name='function_sprat_version' type-id='e5f872ed' mangled-name='function_sprat_version' visibility='default' elf-symbol-id='function_sprat_version'/>
    <var-decl name='constant_SPRAT_VALUES_CHANGE' type-id='89feb1ec' mangled-name='constant_SPRAT_VALUES_CHANGE' visibility='default' elf-symbol-id='constant_SPRAT_VALUES_CHANGE'/>
    <var-decl name='constant_SPRAT_NO_SECOND_PLAN' type-id='49f79167' mangled-name='constant_SPRAT_NO_SECOND_PLAN' visibility='default' elf-symbol-id='constant_SPRAT_NO_SECOND_PLAN'/>
    <var-decl name='constant_SPRAT_STORE_F32' type-id='8e0573fd' mangled-name='constant_SPRAT_STORE_F32' visibility='default' elf-symbol-id='constant_SPRAT_STORE_F32'/>
    <var-decl name='constant_SPRAT_BORROW' type-id='8e100159' mangled-name='constant_SPRAT_BORROW' visibility='default' elf-symbol-id='constant_SPRAT_BORROW'/>
    <var-decl name='constant_SPRAT_STREAM_TAGS' type-id='8e0573fd' mangled-name='constant_SPRAT_STREAM_TAGS' visibility='default' elf-symbol-id='constant_SPRAT_STREAM_TAGS'/>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='cacf0f16'>
      <parameter type-id='3ff5601b'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='f54b6078'>
      <parameter type-id='458b8ebd'/>
      <parameter type-id='c5f39d33'/>
      <parameter type-id='d69ba394'/>
      <parameter type-id='4aafb922'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='f3eab317'>
      <parameter type-id='458b8ebd'/>
      <parameter type-id='1411adc5'/>
      <parameter type-id='c3975814'/>
      <parameter type-id='76b6e1d3'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='e1cc893f'>
      <parameter type-id='423dd0e8'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='f8764a58'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='80f4b756'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='de4ea6f4'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='f2b9817c'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='ecb981d3'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='d7578785'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='59ea63c9'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='72164400'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='7408d286'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='aa8ffe6f'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='72164400'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='361f7a7d'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='2340985a'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='72164400'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='4ce2fd58'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='bf474781'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='d51a8b1a'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='12199600'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='6cc37acf'>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='78c01427'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='83aec742'>
      <parameter type-id='30ab168e'/>
      <parameter type-id='9c750044'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='49c99056'>
      <parameter type-id='96d40dff'/>
      <parameter type-id='1945cd41'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='c8405897'>
      <parameter type-id='63b505da'/>
      <parameter type-id='972374b8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='1493db1e'>
      <parameter type-id='63b505da'/>
      <parameter type-id='72164400'/>
      <parameter type-id='137ff7c5'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='022ca34b'>
      <parameter type-id='63b505da'/>
      <parameter type-id='72164400'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='da4dfd26'>
      <parameter type-id='63b505da'/>
      <parameter type-id='1a726e47'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='f4e7c1c9'>
      <parameter type-id='e54da49f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='a3b9226b'>
      <parameter type-id='e54da49f'/>
      <parameter type-id='6b29c410'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='c9206063'>
      <parameter type-id='e54da49f'/>
      <parameter type-id='c05f5690'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='763ce68b'>
      <parameter type-id='e54da49f'/>
      <parameter type-id='3bb04fd8'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='6ab44f54'>
      <parameter type-id='e54da49f'/>
      <parameter type-id='458b8ebd'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='c1dd4c74'>
      <parameter type-id='e54da49f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='86e026c8'>
      <parameter type-id='b1a0e86f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='844ac45e'>
      <parameter type-id='eac0d19d'/>
      <parameter type-id='458b8ebd'/>
      <parameter type-id='1411adc5'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='4f164e0d'>
      <parameter type-id='eac0d19d'/>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='1411adc5'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='801d5b73'>
      <parameter type-id='97189e25'/>
      <parameter type-id='c3975814'/>
      <parameter type-id='76b6e1d3'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='ee30a5b2'>
      <parameter type-id='97189e25'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='a38225b7'>
      <parameter type-id='a2a2f7f2'/>
      <parameter type-id='458b8ebd'/>
      <parameter type-id='20867fcf'/>
      <parameter type-id='c5f39d33'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='21c10a07'>
      <parameter type-id='f40067ac'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='9e704c70'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f234094'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='dd42ab12'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='e9c3ae0c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='5ce3c68b'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='281e061e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='add6e811'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='4549bd1c'>
      <parameter type-id='b1a0e86f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6134ed72'>
      <parameter type-id='97189e25'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='16141b49'>
      <parameter type-id='f40067ac'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2922fb19'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7d4978bf'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='1ed1e4cd'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='372c10fc'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
