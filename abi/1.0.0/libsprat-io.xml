<abi-corpus version='2.1' soname='libsprat-io.so.1'>
  <elf-variable-symbols>
    <elf-symbol name='function_sprat_free_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_io_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_read_matrix' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_read_vector' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_write_matrix' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_write_vector' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='libsprat-io.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='sprat_index' id='48863e09'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_I32' value='0'/>
      <enumerator name='SPRAT_I64' value='1'/>
    </enum-decl>
    <enum-decl name='sprat_list_base' id='18e81859'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_BASE_AUTO' value='0'/>
      <enumerator name='SPRAT_BASE_0' value='1'/>
      <enumerator name='SPRAT_BASE_1' value='2'/>
    </enum-decl>
    <enum-decl name='sprat_scalar' id='56a9b05f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_F64' value='0'/>
      <enumerator name='SPRAT_F32' value='1'/>
      <enumerator name='SPRAT_C64' value='2'/>
      <enumerator name='SPRAT_C32' value='3'/>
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
    <enum-decl name='sprat_symmetry' id='8b886691'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_GENERAL' value='0'/>
      <enumerator name='SPRAT_SYMMETRIC' value='1'/>
      <enumerator name='SPRAT_HERMITIAN' value='2'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='256' id='e9de369f'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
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
    <class-decl name='sprat_read_options' size-in-bits='1216' is-struct='yes' visibility='default' id='22689c63'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='member' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cols' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='base' type-id='ef81c2cd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='pairs' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='memory_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='progress' type-id='83496c7b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='notice' type-id='8102f025' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='comments' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='comments_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_vector' size-in-bits='448' is-struct='yes' visibility='default' id='e2da81c1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='length' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='scalar' type-id='e6f13393' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='values' type-id='7408d286' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='e9de369f' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='sprat_csr' type-id='111a372e' id='30830235'/>
    <typedef-decl name='sprat_index' type-id='48863e09' id='d7578785'/>
    <typedef-decl name='sprat_list_base' type-id='18e81859' id='ef81c2cd'/>
    <typedef-decl name='sprat_read_options' type-id='22689c63' id='2e5c96ea'/>
    <typedef-decl name='sprat_scalar' type-id='56a9b05f' id='e6f13393'/>
    <typedef-decl name='sprat_status' type-id='b9270865' id='7d4cbd29'/>
    <typedef-decl name='sprat_symmetry' type-id='8b886691' id='e83a078d'/>
    <typedef-decl name='sprat_vector' type-id='e2da81c1' id='b01598fc'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <qualified-type-def type-id='30830235' const='yes' id='4995a045'/>
    <pointer-type-def type-id='4995a045' size-in-bits='64' id='458b8ebd'/>
    <qualified-type-def type-id='2e5c96ea' const='yes' id='24536e3a'/>
    <pointer-type-def type-id='24536e3a' size-in-bits='64' id='3f564330'/>
    <qualified-type-def type-id='b01598fc' const='yes' id='b26c854c'/>
    <pointer-type-def type-id='b26c854c' size-in-bits='64' id='46d5ff92'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='30830235' size-in-bits='64' id='ad8ebb44'/>
    <pointer-type-def type-id='b01598fc' size-in-bits='64' id='a6722349'/>
    <pointer-type-def type-id='9c380b35' size-in-bits='64' id='c6387349'/>
    <pointer-type-def type-id='6990460e' size-in-bits='64' id='a91b1760'/>
    <pointer-type-def type-id='4f99eb37' size-in-bits='64' id='d58b052b'/>
    <pointer-type-def type-id='ac65d131' size-in-bits='64' id='9086188d'/>
    <pointer-type-def type-id='5adb728d' size-in-bits='64' id='dcf7a709'/>
    <pointer-type-def type-id='fda39aa9' size-in-bits='64' id='8102f025'/>
    <pointer-type-def type-id='498a3547' size-in-bits='64' id='83496c7b'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='function_sprat_free_csr' type-id='dcf7a709' mangled-name='function_sprat_free_csr' visibility='default' elf-symbol-id='function_sprat_free_csr'/>
    <var-decl name='function_sprat_io_error' type-id='e5f872ed' mangled-name='function_sprat_io_error' visibility='default' elf-symbol-id='function_sprat_io_error'/>
    <var-decl name='function_sprat_read_matrix' type-id='d58b052b' mangled-name='function_sprat_read_matrix' visibility='default' elf-symbol-id='function_sprat_read_matrix'/>
    <var-decl name='function_sprat_read_vector' type-id='9086188d' mangled-name='function_sprat_read_vector' visibility='default' elf-symbol-id='function_sprat_read_vector'/>
    <var-decl name='function_sprat_write_matrix' type-id='c6387349' mangled-name='function_sprat_write_matrix' visibility='default' elf-symbol-id='function_sprat_write_matrix'/>
    <var-decl name='function_sprat_write_vector' type-id='a91b1760' mangled-name='function_sprat_write_vector' visibility='default' elf-symbol-id='function_sprat_write_vector'/>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='9c380b35'>
      <parameter type-id='458b8ebd'/>
      <parameter type-id='80f4b756'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='6990460e'>
      <parameter type-id='46d5ff92'/>
      <parameter type-id='80f4b756'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='4f99eb37'>
      <parameter type-id='ad8ebb44'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3f564330'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='ac65d131'>
      <parameter type-id='a6722349'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3f564330'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='5adb728d'>
      <parameter type-id='ad8ebb44'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='fda39aa9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='498a3547'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
