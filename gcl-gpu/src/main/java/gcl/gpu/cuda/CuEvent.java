package gcl.gpu.cuda;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventQuery;
import static jcuda.driver.JCudaDriver.cuEventRecord;

import gcl.gpu.driver.Event;
import java.util.function.IntSupplier;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/** An event. */
final class CuEvent implements Event {
  private final CuContext home;
  private final CUevent event = new CUevent();
  private final IntSupplier record;
  private final IntSupplier query;
  private boolean reached = true;

  CuEvent(CuContext home, CUstream stream) {
    this.home = home;
    home.call("cuEventCreate", () -> cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
    query = () -> cuEventQuery(event);
    record = () -> cuEventRecord(event, stream);
  }

  @Override
  public void set() {
    home.call("cuEventRecord", record);
    reached = false;
  }

  @Override
  public boolean reached() {
    if (!reached) {
      int result = home.result(query);
      if (result != CUDA_ERROR_NOT_READY) {
        CuCalls.check("cuEventQuery", result);
        reached = true;
      }
    }
    return reached;
  }

  @Override
  public void close() {
    home.call("cuEventDestroy", () -> cuEventDestroy(event));
  }
}
