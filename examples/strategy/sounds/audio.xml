<audio version="1">
  <class name="ui" bus="interface" gain="0.6"/>
  <class name="score" bus="music" looping="yes" gain="0.15"/>

  <group name="villager_select" gain="0.7"> <file>villager_select_*.wav</file> </group>
  <group name="soldier_select" gain="0.7"> <file>soldier_select_*.wav</file> </group>
  <group name="chop" gain="0.4" pitch="0.9..1.1"> <file>chop_*.wav</file> </group>
  <group name="sword" gain="0.35" pitch="0.9..1.1"> <file>sword_*.wav</file> </group>
  <group name="death" gain="0.5" pitch="0.9..1.1"> <file>death.wav</file> </group>
  <group name="march" gain="0.2" pitch="0.95..1.05" fade_out="0.1" limit="6" emitter_offset="0 8 0">
    <file>march.wav</file>
  </group>
  <group name="horn" class="ui" loops="2"> <file>horn.wav</file> </group>
  <group name="bell" class="ui"> <file>alarm_bell.wav</file> </group>
  <group name="chat" class="ui"> <file>notice_chat.wav</file> </group>
  <group name="flare" class="ui"> <file>notice_flare.wav</file> </group>
  <group name="music/menu" class="score" pitch="0.8"> <file>theme.wav</file> </group>
  <group name="music/play" class="score"> <file>theme.wav</file> </group>

  <animation name="chopping" frames="15"> <mark frame="10" play="chop"/> </animation>
  <animation name="fighting" frames="10"> <mark frame="6" play="sword"/> </animation>
  <animation name="dying" frames="15" play="death"/>

  <actor name="villager" conditions="kind=villager">
    <on action="select" play="villager_select"/>
    <on action="move" play="villager_move.wav"/>
    <on action="attack" play="villager_move.wav"/>
    <on action="work" when="job=lumberjack" play="villager_work.wav"/>
    <on action="trained" play="trained.wav"/>
  </actor>
  <actor name="soldier">
    <on action="select" play="soldier_select"/>
    <on action="move" play="soldier_move.wav"/>
    <on action="attack" play="soldier_attack.wav"/>
  </actor>

  <actor name="alarm">
    <on action="soldier" play="horn"/>
    <on action="villager" play="bell"/>
  </actor>
  <actor name="notice">
    <on action="chat" when="whose=own" play="chat"/>
    <on action="flare" when="whose=own" play="flare"/>
    <on action="housing" when="whose=own" play="notice_refused.wav"/>
  </actor>
  <actor name="taunt">
    <on action="1" play="taunt_01.wav"/>
    <on action="2" play="taunt_02.wav"/>
    <on action="3" play="taunt_03.wav"/>
    <on action="4" play="taunt_04.wav"/>
  </actor>
</audio>
