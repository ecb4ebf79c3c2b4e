<abi-corpus version='2.1' soname='libsprat-cuda.so.1'>
  <elf-variable-symbols>
    <elf-symbol name='function_sprat_cuda_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_cuda_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_cuda_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_cuda_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_cuda_mv_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_cuda_mv_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_sprat_cuda_update_values' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='libsprat-cuda.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='sprat_op' id='fbe9b9cc'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SPRAT_NO_TRANS' value='0'/>
      <enumerator name='SPRAT_TRANS' value='1'/>
      <enumerator name='SPRAT_CONJ_TRANS' value='2'/>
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
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
    <class-decl name='sprat_cuda_info' size-in-bits='704' is-struct='yes' visibility='default' id='c31119a2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='plan_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='plan' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sprat_cuda_options' size-in-bits='640' is-struct='yes' visibility='default' id='bebf57f4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='force' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reserved' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='sprat_cuda_info' type-id='c31119a2' id='25d8fa01'/>
    <typedef-decl name='sprat_cuda_matrix' type-id='38016677' id='b984d760'/>
    <typedef-decl name='sprat_cuda_options' type-id='bebf57f4' id='c3ccd3a1'/>
    <typedef-decl name='sprat_cuda_stream' type-id='075513f9' id='3a2e04e1'/>
    <typedef-decl name='sprat_matrix' type-id='0f548e47' id='ccbb4742'/>
    <typedef-decl name='sprat_op' type-id='fbe9b9cc' id='72164400'/>
    <typedef-decl name='sprat_status' type-id='b9270865' id='7d4cbd29'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='20f43441' size-in-bits='64' id='075513f9'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='b984d760' const='yes' id='289fc610'/>
    <pointer-type-def type-id='289fc610' size-in-bits='64' id='2d850d4e'/>
    <qualified-type-def type-id='c3ccd3a1' const='yes' id='4b077cb1'/>
    <pointer-type-def type-id='4b077cb1' size-in-bits='64' id='b7c92801'/>
    <qualified-type-def type-id='ccbb4742' const='yes' id='dc4b1c52'/>
    <pointer-type-def type-id='dc4b1c52' size-in-bits='64' id='423dd0e8'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <pointer-type-def type-id='25d8fa01' size-in-bits='64' id='8fcf8290'/>
    <pointer-type-def type-id='b984d760' size-in-bits='64' id='4f88c21f'/>
    <pointer-type-def type-id='4f88c21f' size-in-bits='64' id='6949b96f'/>
    <pointer-type-def type-id='5b6cb262' size-in-bits='64' id='aa8a532c'/>
    <pointer-type-def type-id='967be033' size-in-bits='64' id='6ae79eff'/>
    <pointer-type-def type-id='12540939' size-in-bits='64' id='f309fa9d'/>
    <pointer-type-def type-id='83bfbff3' size-in-bits='64' id='0111f6ef'/>
    <pointer-type-def type-id='5822de10' size-in-bits='64' id='84c497f2'/>
    <pointer-type-def type-id='0454c6a0' size-in-bits='64' id='1484359a'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='CUstream_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='20f43441'/>
    <class-decl name='sprat_cuda_matrix' is-struct='yes' visibility='default' is-declaration-only='yes' id='38016677'/>
    <class-decl name='sprat_matrix' is-struct='yes' visibility='default' is-declaration-only='yes' id='0f548e47'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='function_sprat_cuda_create' type-id='0111f6ef' mangled-name='function_sprat_cuda_create' visibility='default' elf-symbol-id='function_sprat_cuda_create'/>
    <var-decl name='function_sprat_cuda_describe' type-id='aa8a532c' mangled-name='function_sprat_cuda_describe' visibility='default' elf-symbol-id='function_sprat_cuda_describe'/>
    <var-decl name='function_sprat_cuda_error' type-id='e5f872ed' mangled-name='function_sprat_cuda_error' visibility='default' elf-symbol-id='function_sprat_cuda_error'/>
    <var-decl name='function_sprat_cuda_free' type-id='1484359a' mangled-name='function_sprat_cuda_free' visibility='default' elf-symbol-id='function_sprat_cuda_free'/>
    <var-decl name='function_sprat_cuda_mv_f32' type-id='f309fa9d' mangled-name='function_sprat_cuda_mv_f32' visibility='default' elf-symbol-id='function_sprat_cuda_mv_f32'/>
    <var-decl name='function_sprat_cuda_mv_f64' type-id='6ae79eff' mangled-name='function_sprat_cuda_mv_f64' visibility='default' elf-symbol-id='function_sprat_cuda_mv_f64'/>
    <var-decl name='function_sprat_cuda_update_values' type-id='84c497f2' mangled-name='function_sprat_cuda_update_values' visibility='default' elf-symbol-id='function_sprat_cuda_update_values'/>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='967be033'>
      <parameter type-id='2d850d4e'/>
      <parameter type-id='72164400'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='3a2e04e1'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='12540939'>
      <parameter type-id='2d850d4e'/>
      <parameter type-id='72164400'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='3a2e04e1'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='5b6cb262'>
      <parameter type-id='2d850d4e'/>
      <parameter type-id='8fcf8290'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='83bfbff3'>
      <parameter type-id='6949b96f'/>
      <parameter type-id='423dd0e8'/>
      <parameter type-id='b7c92801'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='5822de10'>
      <parameter type-id='4f88c21f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3a2e04e1'/>
      <return type-id='7d4cbd29'/>
    </function-type>
    <function-type size-in-bits='64' id='0454c6a0'>
      <parameter type-id='4f88c21f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
